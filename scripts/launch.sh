# shellcheck shell=bash disable=SC2154
# How the server's JVM is started, by ./mayfly and by the packaged launcher alike. Sourced. The
# functions use $jar, $archive, and $java: an array of the JVM and the file of its options.

# The JVM's ahead-of-time cache holds the classes and the profiles of a rehearsal. With it a server
# starts sooner, and compiles its hot code once instead of again for each new kind of load. It also
# runs without one. The rehearsal is short, so it compiles at the JVM's usual, lower counts.
archive_classes() {
  "${java[@]}" "-XX:AOTCacheOutput=$archive.new" -XX:Tier4InvocationThreshold=5000 \
    -XX:Tier4CompileThreshold=15000 -XX:Tier4MinInvocationThreshold=600 --enable-native-access=ALL-UNNAMED \
    -cp "$jar" dev.mayfly.server.cli.Rehearsal "${jar%/*}" >"$archive.log" 2>&1 </dev/null || rm -f "$archive.new"
  [[ -f $archive.new ]] || : >"$archive.new"
  mv -f "$archive.new" "$archive"
}

# launch ARGUMENT...: replaces this process by the server.
launch() {
  # Another JDK or other options make the JVM pass over the archive, which is nothing to warn of.
  if [[ -s $archive ]]; then java+=("-XX:AOTCache=$archive" '-Xlog:cds*=off,aot*=off'); fi
  # The C library keeps the memory that the JIT has finished with, unless it is asked for it.
  if [[ $OSTYPE == linux-gnu* ]]; then java+=(-XX:TrimNativeHeapInterval=1000); fi
  read -ra extra_options <<<"${MAYFLY_JAVA_OPTS:-}"
  exec "${java[@]}" ${extra_options[@]+"${extra_options[@]}"} --enable-native-access=ALL-UNNAMED -jar "$jar" "$@"
}
