package dev.mayfly.server.doctor;

import dev.mayfly.server.client.Info;
import dev.mayfly.server.client.Replies;
import dev.mayfly.server.client.RespClient;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A session with a server, in this process or across a network. For one thread at a time. */
public interface Endpoint extends AutoCloseable {
  /** Runs the commands in order. Words and replies have the types that {@link RespClient} uses. */
  List<@Nullable Object> pipeline(List<Object[]> commands);

  @Override
  void close();

  default @Nullable Object call(Object... words) {
    return pipeline(List.<Object[]>of(words)).getFirst();
  }

  /** The default sections of INFO. */
  default Info info() {
    return Info.parse(Replies.text(call("INFO")));
  }

  static Endpoint over(RespClient client) {
    return new Endpoint() {
      @Override
      public List<@Nullable Object> pipeline(List<Object[]> commands) {
        commands.forEach(client::send);
        List<@Nullable Object> replies = new ArrayList<>(commands.size());
        while (replies.size() < commands.size()) {
          replies.add(client.read());
        }
        return replies;
      }

      @Override
      public void close() {
        client.close();
      }
    };
  }
}
