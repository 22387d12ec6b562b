package dev.mayfly.server.clients;

import dev.mayfly.server.core.Command;
import dev.mayfly.server.core.Link;
import dev.mayfly.server.core.Session;
import dev.mayfly.server.core.Transaction;
import io.netty.util.NetUtil;
import java.net.InetSocketAddress;
import java.net.SocketAddress;
import java.net.UnixDomainSocketAddress;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** A client as CLIENT LIST shows it. */
public final class ClientDescription {
  private ClientDescription() {}

  /** Such as {@code 127.0.0.1:6379} or {@code [::1]:6379}. */
  public static String address(@Nullable SocketAddress address) {
    if (address instanceof UnixDomainSocketAddress unix) {
      return unix.getPath() + ":0";
    }
    return address instanceof InetSocketAddress inet
        ? NetUtil.toSocketAddressString(NetUtil.toAddressString(inet.getAddress()), inet.getPort())
        : "embedded:0";
  }

  /** The session's line, without its end. */
  public static String describe(Session session, long nowMillis) {
    return line(fields(session, nowMillis)).stripTrailing();
  }

  static String line(Map<String, Object> fields) {
    return fields.entrySet().stream()
        .map(field -> field.getKey() + "=" + field.getValue())
        .collect(Collectors.joining(" ", "", "\n"));
  }

  static Map<String, Object> fields(Session session, long nowMillis) {
    Link link = session.link();
    Transaction transaction = session.transaction;
    Command lastCommand = session.lastCommand;
    Map<String, Object> fields = new LinkedHashMap<>();
    fields.put("id", session.id);
    fields.put("addr", address(link.remoteAddress()));
    fields.put("laddr", address(link.localAddress()));
    fields.put("fd", session.id);
    fields.put("name", session.name);
    fields.put("age", Math.max(0, nowMillis - session.createdMillis) / 1000);
    fields.put("idle", Math.max(0, nowMillis - session.lastActiveMillis) / 1000);
    fields.put("flags", "");
    fields.put("capa", "");
    fields.put("db", session.database);
    zeros(fields, "sub", "psub", "ssub");
    fields.put("multi", transaction == null ? -1 : transaction.queue().size());
    fields.put("watch", 0);
    fields.put("qbuf", link.inputBytes());
    zeros(fields, "qbuf-free", "argv-mem");
    fields.put("multi-mem", transaction == null ? 0 : transaction.bytes());
    zeros(fields, "rbs", "rbp", "obl", "oll");
    fields.put("omem", link.outputBytes());
    fields.put("tot-mem", session.bufferedBytes());
    fields.put("events", link.outputBytes() > 0 ? "rw" : "r");
    fields.put("cmd", lastCommand == null ? "NULL" : lastCommand.name());
    fields.put("user", session.userName());
    fields.put("redir", -1);
    fields.put("resp", session.resp3 ? 3 : 2);
    fields.put("lib-name", session.libraryName);
    fields.put("lib-ver", session.libraryVersion);
    fields.put("tot-net-in", link.bytesReceived());
    fields.put("tot-net-out", link.bytesSent());
    fields.put("tot-cmds", session.commandCount);
    StringBuilder flags = flags(session);
    session.attachments().forEach(attachment -> attachment.describe(fields, flags));
    fields.put("flags", flags.isEmpty() ? "N" : flags.toString());
    return fields;
  }

  private static StringBuilder flags(Session session) {
    return new StringBuilder()
        .append(
            session.role == Session.Role.REPLICA
                ? "S"
                : session.role == Session.Role.PRIMARY ? "M" : "")
        .append(session.subscribed ? "P" : "")
        .append(session.transaction != null ? "x" : "")
        .append(session.isSuspended() ? "b" : "")
        .append(session.closeAfterReply ? "c" : "")
        .append(session.link().remoteAddress() instanceof UnixDomainSocketAddress ? "U" : "")
        .append(session.noEvict ? "e" : "")
        .append(session.noTouch ? "T" : "")
        .append(session.importSource ? "I" : "");
  }

  private static void zeros(Map<String, Object> fields, String... names) {
    for (String name : names) {
      fields.put(name, 0);
    }
  }
}
