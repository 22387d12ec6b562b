package dev.mayfly.server.monitoring;

import dev.mayfly.server.clients.ClientDescription;
import dev.mayfly.server.config.Setting;
import dev.mayfly.server.core.Command;
import dev.mayfly.server.core.Core;
import dev.mayfly.server.core.Flag;
import dev.mayfly.server.core.Session;
import dev.mayfly.server.resp.Args;
import dev.mayfly.server.resp.Reply;
import java.time.InstantSource;
import java.util.ArrayDeque;
import java.util.List;

/**
 * The latest commands of which some measure, a time or a size, reached a threshold. Thread-safe.
 */
final class CommandLog {
  private static final Excerpt EXCERPT = new Excerpt(32, 128);
  private static final int MAX_NAME_BYTES = 4096;

  private record Entry(
      long id, long seconds, long measure, List<String> words, String address, String name) {}

  private final InstantSource clock;
  private final ArrayDeque<Entry> newestFirst = new ArrayDeque<>();
  private volatile long threshold;
  private long maxLength;
  private long nextId;

  CommandLog(Core core, Setting<Long> thresholdSetting, Setting<Long> lengthSetting) {
    clock = core.clock();
    core.config().watch(thresholdSetting, value -> threshold = value < 0 ? Long.MAX_VALUE : value);
    core.config().watch(lengthSetting, this::setMaxLength);
  }

  /** The least measure that is logged. */
  long threshold() {
    return threshold;
  }

  /** Logs a command if its measure, which may be that of several calls, reaches the threshold. */
  synchronized void offer(Session client, Command command, Args args, long measure, int calls) {
    if (measure < threshold || maxLength == 0 || command.has(Flag.SKIP_COMMANDLOG)) {
      return;
    }
    List<String> words = EXCERPT.of(command, args);
    if (calls > 1) {
      words.add("... (last of " + calls + " calls timed together)");
    }
    String address = ClientDescription.address(client.link().remoteAddress());
    String name = client.name.substring(0, Math.min(client.name.length(), MAX_NAME_BYTES));
    newestFirst.push(new Entry(nextId++, clock.millis() / 1000, measure, words, address, name));
    trim();
  }

  synchronized int length() {
    return newestFirst.size();
  }

  synchronized void reset() {
    newestFirst.clear();
  }

  void replyWithLatest(long count, Reply reply) {
    List<Entry> entries = latest(count);
    reply.array(entries.size());
    for (Entry entry : entries) {
      reply.array(6);
      reply.integer(entry.id);
      reply.integer(entry.seconds);
      reply.integer(entry.measure);
      reply.array(entry.words.size());
      entry.words.forEach(reply::bulk);
      reply.bulk(entry.address);
      reply.bulk(entry.name);
    }
  }

  private synchronized List<Entry> latest(long count) {
    return newestFirst.stream().limit(count).toList();
  }

  private synchronized void setMaxLength(long length) {
    maxLength = length;
    trim();
  }

  private void trim() {
    while (newestFirst.size() > maxLength) {
      newestFirst.removeLast();
    }
  }
}
