package dev.mayfly.server.aof;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.util.stream.Collectors.joining;
import static java.util.stream.Collectors.toSet;

import dev.mayfly.server.core.Command;
import dev.mayfly.server.core.Group;
import dev.mayfly.server.fuzz.SealedServer;
import dev.mayfly.server.fuzz.Target;
import dev.mayfly.server.rdb.DamagedDataException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.stream.Stream;

/**
 * A file of the append-only log. An input that starts with {@code !} is first turned into one, a
 * command for each line, so that mutation reaches the arguments without breaking their lengths.
 */
public final class LogTarget implements Target {
  private static final Set<Group> BARRED_GROUPS =
      Set.of(Group.SERVER, Group.CONNECTION, Group.SCRIPTING);
  private static final Set<String> HARMLESS =
      Set.of("select", "flushdb", "flushall", "swapdb", "time");

  /** The first opens a connection, and the others may rightly take gigabytes. */
  private static final Set<String> BARRED = Set.of("migrate", "setrange", "setbit", "bitfield");

  private static final String COMMANDS =
      """
      SELECT 1;SET k v PXAT 1900000000000;APPEND k 1;GETEX k PERSIST;COPY k j DB 0;SWAPDB 0 1;FLUSHDB
      MULTI;INCRBY k 7;INCRBYFLOAT k 1e3;BITOP XOR j k k;BITPOS k 1 0 -1 BIT;EXEC;PEXPIREAT j 1 LT
      RPUSH k 3 1 2;LSET k -1 5;LMOVE k j LEFT RIGHT;LTRIM k 0 1;SORT k LIMIT 0 9 STORE j;BLPOP k 0
      SADD k 1 2 a;SMOVE k j 1;SUNIONSTORE i k j;SRANDMEMBER k -9000000000000000000;SPOP i 1;RENAME j i;SCAN 0 MATCH *
      HSET k a 1 b 2;HPEXPIREAT k 1900000000000 FIELDS 1 a;HINCRBY k b -1;HRANDFIELD k -9 WITHVALUES
      ZADD k 1 a 2 b;ZUNIONSTORE j 2 k k WEIGHTS 1 -2;ZRANGESTORE i k (1 +inf BYSCORE LIMIT 0 1;ZPOPMIN j 1
      GEOADD k 13.3 38.1 a;GEOSEARCHSTORE j k FROMMEMBER a BYBOX 9 9 km COUNT 1;PFADD h a;PFMERGE i h
      XADD k MAXLEN ~ 9 1-1 f v;XGROUP CREATE k g 0 ENTRIESREAD 0;XCLAIM k g c 0 1-1 TIME 5 RETRYCOUNT 1 FORCE JUSTID LASTID 1-1;XSETID k 5-0 ENTRIESADDED 3 MAXDELETEDID 2-0;XACK k g 1-1
      """;

  private final Path file;
  private final SealedServer server;
  private final Set<String> barredWords;

  public LogTarget(Path folder) throws IOException {
    file = folder.resolve("log.aof");
    // A torn end is refused, since cutting it off would wait for the disk.
    server = new SealedServer(folder, "--aof-load-truncated", "no");
    barredWords =
        server.core().commands().all().stream()
            .filter(
                command ->
                    BARRED_GROUPS.contains(command.group()) || BARRED.contains(command.name()))
            .map(Command::name)
            .filter(name -> !HARMLESS.contains(name))
            .collect(toSet());
  }

  @Override
  public List<String> seeds() {
    List<String> seeds = new ArrayList<>();
    COMMANDS.lines().forEach(line -> seeds.add("!" + line.replace(';', '\n')));
    seeds.add("#TS:1\r\n" + encode("MULTI\nSET k v\nEXEC\nDEL k"));
    seeds.add("REDIS0011\0\1k\1v\377" + "\0".repeat(Long.BYTES) + encode("APPEND k w"));
    return seeds;
  }

  @Override
  public boolean run(String input) throws IOException {
    String log = input.startsWith("!") ? encode(input.substring(1)) : input;
    // A replay passes no gate. But it runs only arrays, whose words each stand on a line.
    if (log.toLowerCase(Locale.ROOT).lines().anyMatch(barredWords::contains)) {
      return false;
    }
    Files.writeString(file, log, ISO_8859_1);
    try {
      new LogLoader(server.core()).load(List.of(file));
      server.useValue();
      return true;
    } catch (IOException refusal) {
      if (refusal.getCause() instanceof DamagedDataException) {
        return false;
      }
      throw refusal;
    } finally {
      server.run("FUNCTION FLUSH");
      server.auditAndEmpty();
    }
  }

  @Override
  public void close() {
    server.close();
  }

  private static String encode(String lines) {
    return lines
        .lines()
        .map(line -> line.split(" ", -1))
        .map(
            words ->
                Stream.of(words)
                    .map(word -> "$" + word.length() + "\r\n" + word + "\r\n")
                    .collect(joining("", "*" + words.length + "\r\n", "")))
        .collect(joining());
  }
}
