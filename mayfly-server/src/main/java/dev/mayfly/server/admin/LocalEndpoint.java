package dev.mayfly.server.admin;

import dev.mayfly.server.client.Replies;
import dev.mayfly.server.client.ReplyException;
import dev.mayfly.server.client.RespClient;
import dev.mayfly.server.client.RespReader;
import dev.mayfly.server.core.Core;
import dev.mayfly.server.core.LocalClient;
import dev.mayfly.server.doctor.Endpoint;
import dev.mayfly.server.resp.Args;
import dev.mayfly.server.resp.RespWriter;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A visitor's session in this process. Its commands stay out of the figures that it reads. */
final class LocalEndpoint implements Endpoint {
  private static final int REPLY_BYTES = 1024;

  private final LocalClient client;

  private LocalEndpoint(Core core) {
    client = LocalClient.onlooker(core);
  }

  static Endpoint open(Core core) {
    var endpoint = new LocalEndpoint(core);
    try {
      // A local session starts with the server's own rights. This gives it a new connection's.
      Replies.text(endpoint.call("RESET"));
      return endpoint;
    } catch (RuntimeException e) {
      endpoint.close();
      throw e;
    }
  }

  @Override
  public List<@Nullable Object> pipeline(List<Object[]> commands) {
    var encoded = new RespWriter(REPLY_BYTES);
    try {
      for (Object[] words : commands) {
        Args args = Args.of(Arrays.stream(words).map(RespClient::bytesOf).toArray());
        client.execute(args, encoded, encoded::raw);
      }
    } catch (IllegalStateException e) {
      throw client.session().isKilled() ? new ReplyException("The server is stopping") : e;
    }
    var reader = new RespReader(new ByteArrayInputStream(encoded.take()));
    List<@Nullable Object> replies = new ArrayList<>(commands.size());
    try {
      while (replies.size() < commands.size()) {
        replies.add(reader.read());
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    return replies;
  }

  @Override
  public void close() {
    client.close();
  }
}
