package dev.mayfly.bench.soak;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.util.Objects.requireNonNull;

import dev.mayfly.server.client.ErrorReply;
import dev.mayfly.server.client.RespClient;
import dev.mayfly.server.text.Words;
import java.io.IOException;
import java.util.List;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Sends commands that are written as for valkey-cli, with ";" between them, in one pipeline. */
final class Commands {
  private static final Pattern NO_ERROR = Pattern.compile("(?!)");

  private Commands() {}

  /** Returns the last reply. Any error is a fault. */
  static @Nullable Object run(RespClient client, String commands) {
    return run(client, commands, NO_ERROR);
  }

  /** Returns the last reply. An error in which {@code expected} is not found is a fault. */
  static @Nullable Object run(RespClient client, String commands, Pattern expected) {
    Object reply = null;
    for (String command : send(client, commands)) {
      reply = client.read();
      check(command, reply, expected);
    }
    return reply;
  }

  /** Sends the commands, and drops the connection as a crashed client's host would. */
  static void sendAndVanish(RespClient client, String commands) throws IOException {
    send(client, commands);
    client.flush().socket().setSoLinger(true, 0);
    client.close();
  }

  static List<String> send(RespClient client, String commands) {
    List<String> each = List.of(commands.split(";", -1));
    for (String command : each) {
      byte[] bytes = command.getBytes(ISO_8859_1);
      client.send(requireNonNull(Words.split(bytes, 0, bytes.length)).toArray());
    }
    return each;
  }

  private static void check(String command, @Nullable Object reply, Pattern expected) {
    if (reply instanceof ErrorReply error) {
      Fault.require(expected.matcher(error.message()).find(), "%.200s gave %s", command, error);
    } else if (reply instanceof List<?> replies) {
      replies.forEach(inner -> check(command, inner, expected));
    }
  }
}
