# shellcheck shell=bash disable=SC2154
# How the server's JVM is started, by ./mayfly and by the packaged launcher alike. Sourced. The
# functions use $jar, $archive, and $java: an array of the JVM and the file of its options.

# An archive of the classes that a start loads halves its time. The server also runs without one.
archive_classes() {
  "${java[@]}" "-XX:ArchiveClassesAtExit=$archive.new" --enable-native-access=ALL-UNNAMED \
    -cp "$jar" dev.mayfly.server.cli.Rehearsal "${jar%/*}" >"$archive.log" 2>&1 </dev/null || rm -f "$archive.new"
  [[ -f $archive.new ]] || : >"$archive.new"
  mv -f "$archive.new" "$archive"
}

# launch ARGUMENT...: replaces this process by the server.
launch() {
  # Another JDK or other options make the JVM pass over the archive, which is nothing to warn of.
  if [[ -s $archive ]]; then java+=("-XX:SharedArchiveFile=$archive" '-Xlog:cds*=off,aot*=off'); fi
  # The C library keeps the memory that the JIT has finished with, unless it is asked for it.
  if [[ $OSTYPE == linux-gnu* ]]; then java+=(-XX:TrimNativeHeapInterval=1000); fi
  read -ra extra_options <<<"${MAYFLY_JAVA_OPTS:-}"
  exec "${java[@]}" ${extra_options[@]+"${extra_options[@]}"} -jar "$jar" "$@"
}
