package dev.mayfly.server.snapshot;

import dev.mayfly.engine.Intent;
import dev.mayfly.engine.Key;
import dev.mayfly.server.client.ErrorReply;
import dev.mayfly.server.client.RespClient;
import dev.mayfly.server.core.Call;
import dev.mayfly.server.core.CommandError;
import java.io.UncheckedIOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/** One MIGRATE. A key stays locked until the target has it, and is deleted only then. */
final class Migration {
  private static final long DEFAULT_TIMEOUT_MILLIS = 1000;
  private static final int KEY_INDEX = 3;

  /**
   * The target's replies to this many requests fit in a socket's buffer, so neither side stalls.
   */
  private static final int PIPELINE_DEPTH = 256;

  private final Call call;
  private final List<Object> login = new ArrayList<>();
  private final List<Integer> keyIndexes = new ArrayList<>();
  private boolean copies;
  private boolean replaces;
  private @Nullable String firstError;

  Migration(Call call) {
    this.call = call;
  }

  void run() {
    parse();
    long timeoutMillis = call.longArg(5);
    long database = call.longArg(4);
    int port = (int) call.longArg(2, 0, 65535);
    keyIndexes.removeIf(index -> !call.open(index, Intent.READ).exists());
    if (keyIndexes.isEmpty()) {
      call.reply().status("NOKEY");
      return;
    }
    Duration timeout =
        Duration.ofMillis(timeoutMillis > 0 ? timeoutMillis : DEFAULT_TIMEOUT_MILLIS);
    String stage = "connecting to the client";
    try (RespClient target = RespClient.connect(call.arg(1).toString(), port, timeout)) {
      stage = "reading to target instance";
      if ((login.isEmpty() || succeeded(target.call(login.toArray())))
          && succeeded(target.call("SELECT", database))) {
        for (int from = 0; from < keyIndexes.size(); from += PIPELINE_DEPTH) {
          move(
              target,
              keyIndexes.subList(from, Math.min(keyIndexes.size(), from + PIPELINE_DEPTH)),
              timeout);
        }
      }
    } catch (UncheckedIOException e) {
      firstError = "IOERR error or timeout " + stage;
    }
    if (firstError == null) {
      call.reply().ok();
    } else {
      call.reply().error(firstError);
    }
  }

  private void move(RespClient target, List<Integer> indexes, Duration timeout) {
    for (int index : indexes) {
      Key key = call.open(index, Intent.INSPECT);
      if (!key.exists()) { // it was named twice, and has gone already
        target.send("PING");
        continue;
      }
      long ttl =
          key.deadlineMillis() == Key.NO_DEADLINE
              ? 0
              : Math.max(1, key.deadlineMillis() - call.nowMillis());
      List<Object> request =
          new ArrayList<>(
              List.of("RESTORE", key.name().toArray(), ttl, DumpCommands.payload(call, key)));
      if (replaces) {
        request.add("REPLACE");
      }
      send(target, request, timeout);
    }
    for (int index : indexes) {
      if (succeeded(target.read()) && !copies) {
        Key key = call.open(index, Intent.WRITE);
        if (key.exists()) {
          DumpCommands.logDeletion(call, key);
          call.delete(key);
        }
      }
    }
  }

  /** A socket's timeout does not cover writes, so a target that stops reading is cut off. */
  private static void send(RespClient target, List<Object> request, Duration timeout) {
    CompletableFuture<Void> sent = new CompletableFuture<>();
    var _ =
        sent.orTimeout(timeout.toMillis(), TimeUnit.MILLISECONDS)
            .exceptionally(
                _ -> {
                  target.close();
                  return null;
                });
    try {
      target.send(request.toArray()).flush();
    } finally {
      sent.complete(null);
    }
  }

  private boolean succeeded(@Nullable Object reply) {
    if (reply instanceof ErrorReply error && firstError == null) {
      firstError = "ERR Target instance replied with error: " + error.message();
    }
    return !(reply instanceof ErrorReply);
  }

  private void parse() {
    for (int at = 6; at < call.argc(); at++) {
      int secrets = call.arg(at).is("AUTH") ? 1 : call.arg(at).is("AUTH2") ? 2 : 0;
      if (call.arg(at).is("COPY")) {
        copies = true;
      } else if (call.arg(at).is("REPLACE")) {
        replaces = true;
      } else if (secrets > 0 && at + secrets < call.argc()) {
        login.clear();
        login.add("AUTH");
        for (; secrets > 0; secrets--) {
          login.add(call.arg(++at).toArray());
        }
      } else if (!call.arg(at).is("KEYS")) {
        throw CommandError.syntax();
      } else if (call.arg(KEY_INDEX).length() > 0) {
        throw CommandError.of(
            "When using MIGRATE KEYS option, the key argument must be set to the empty string");
      } else {
        while (++at < call.argc()) {
          keyIndexes.add(at);
        }
        return;
      }
    }
    keyIndexes.add(KEY_INDEX);
  }
}
