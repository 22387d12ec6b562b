package dev.mayfly.server.acl;

import dev.mayfly.server.clients.ClientDescription;
import dev.mayfly.server.core.Call;
import dev.mayfly.server.core.Core;
import dev.mayfly.server.core.Group;
import dev.mayfly.server.core.Session;
import dev.mayfly.server.resp.Reply;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.atomic.LongAdder;

/**
 * ACL LOG and the counters of refusals. Repeats are merged, so a retrying client cannot flush out
 * the rest.
 */
final class DenialLog {
  private static final long MERGE_MILLIS = 60_000;
  private static final int MERGE_DEPTH = 10;
  private static final int MAX_TEXT_BYTES = 4096;

  private record Subject(Denial.Reason reason, String context, String object, String user) {}

  private record Entry(
      Subject subject,
      long id,
      long count,
      long createdMillis,
      long updatedMillis,
      String client) {}

  private final Core core;
  private final Map<Denial.Reason, LongAdder> counters = new EnumMap<>(Denial.Reason.class);
  private final Deque<Entry> newestFirst = new ArrayDeque<>();
  private long nextId;
  private long maxLength;

  DenialLog(Core core) {
    this.core = core;
    for (Denial.Reason reason : Denial.Reason.values()) {
      counters.put(reason, core.stats().counter(reason.counter));
    }
  }

  void add(Call call, Denial.Reason reason, String object, String user) {
    add(call.session(), new Subject(reason, contextOf(call), shorten(object), shorten(user)));
  }

  private void add(Session session, Subject subject) {
    Objects.requireNonNull(counters.get(subject.reason)).increment();
    long nowMillis = core.clock().millis();
    merge(subject, nowMillis, shorten(ClientDescription.describe(session, nowMillis)));
  }

  void addUnknownCertificate(Session session, String name) {
    add(session, new Subject(Denial.Reason.TLS_CERT, "toplevel", "", shorten(name)));
  }

  synchronized void setMaxLength(long maxLength) {
    this.maxLength = maxLength; // as in Valkey, the log shrinks at its next entry
  }

  synchronized void clear() {
    newestFirst.clear();
  }

  void reply(Reply reply, long count) {
    long nowMillis = core.clock().millis();
    List<Entry> entries = newest(count);
    reply.array(entries.size());
    for (Entry entry : entries) {
      reply.map(10);
      field(reply, "count", entry.count);
      field(reply, "reason", entry.subject.reason.word());
      field(reply, "context", entry.subject.context);
      field(reply, "object", entry.subject.object);
      field(reply, "username", entry.subject.user);
      reply.bulk("age-seconds");
      reply.decimal((nowMillis - entry.updatedMillis) / 1000.0);
      field(reply, "client-info", entry.client);
      field(reply, "entry-id", entry.id);
      field(reply, "timestamp-created", entry.createdMillis);
      field(reply, "timestamp-last-updated", entry.updatedMillis);
    }
  }

  private synchronized List<Entry> newest(long count) {
    return newestFirst.stream().limit(count).toList();
  }

  private synchronized void merge(Subject subject, long nowMillis, String client) {
    Entry earlier =
        newestFirst.stream()
            .limit(MERGE_DEPTH)
            .filter(
                entry ->
                    entry.subject.equals(subject)
                        && nowMillis - entry.updatedMillis <= MERGE_MILLIS)
            .findFirst()
            .orElse(null);
    if (earlier == null) {
      newestFirst.addFirst(new Entry(subject, nextId++, 1, nowMillis, nowMillis, client));
    } else {
      newestFirst.remove(earlier);
      newestFirst.addFirst(
          new Entry(
              subject, earlier.id, earlier.count + 1, earlier.createdMillis, nowMillis, client));
    }
    trim();
  }

  private void trim() {
    while (newestFirst.size() > maxLength) {
      newestFirst.removeLast();
    }
  }

  private static String contextOf(Call call) {
    Call parent = call.parent();
    if (parent == null) {
      return call.session().transaction == null ? "toplevel" : "multi";
    }
    return parent.command().group() == Group.SCRIPTING ? "lua" : "multi";
  }

  private static String shorten(String text) {
    return text.substring(0, Math.min(text.length(), MAX_TEXT_BYTES));
  }

  private static void field(Reply reply, String name, String value) {
    reply.bulk(name);
    reply.bulk(value);
  }

  private static void field(Reply reply, String name, long value) {
    reply.bulk(name);
    reply.integer(value);
  }
}
