package dev.mayfly.server.fuzz;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * Rules separated by spaces, for ACL SETUSER and then as a line of the ACL file. The users that
 * they make must load back unchanged from the lines of ACL LIST.
 */
final class AclTarget implements Target {
  private final Path file;
  private final SealedServer server;

  AclTarget(Path folder) throws IOException {
    file = Files.writeString(folder.resolve("users.acl"), "");
    server = new SealedServer(folder, "--aclfile", file.toString());
  }

  @Override
  public List<String> seeds() {
    return List.of(
        "on >secret ~cache:* &news.* +@read -keys +config|get",
        "off nopass allkeys allchannels allcommands -@dangerous skip-sanitize-payload",
        "reset %R~a[b-d]? %W~b\\* %RW~c +select|0 (~x* +get) ( &y +publish ) clearselectors (+set)",
        "#" + "0a".repeat(32) + " !" + "0a".repeat(32) + " >p <p resetpass resetkeys resetchannels",
        "on db=0,1 +@all ~* (alldbs +ping) (resetdbs nocommands)");
  }

  @Override
  public boolean run(String input) throws IOException {
    load("");
    Object[] words =
        Stream.concat(Stream.of("ACL", "SETUSER", "u"), Stream.of(input.split(" "))).toArray();
    boolean accepted = server.call(words).startsWith("+OK");
    if (accepted) {
      server.run("ACL GETUSER u");
      server.run("ACL DRYRUN u COPY cache:1 b DB 1");
      server.run("ACL DRYRUN u PUBLISH news.1 x");
      checkRoundTrip();
    }
    if (load("user u " + input)) {
      checkRoundTrip();
    }
    return accepted;
  }

  @Override
  public void close() {
    server.close();
  }

  private void checkRoundTrip() throws IOException {
    String listed = server.run("ACL LIST");
    String lines =
        Stream.of(listed.split("\r\n"))
            .filter(line -> line.startsWith("user "))
            .collect(Collectors.joining("\n"));
    assertThat(load(lines)).as(lines).isTrue();
    assertThat(server.run("ACL LIST")).isEqualTo(listed);
  }

  private boolean load(String text) throws IOException {
    Files.writeString(file, text, ISO_8859_1);
    return server.run("ACL LOAD").startsWith("+OK");
  }
}
