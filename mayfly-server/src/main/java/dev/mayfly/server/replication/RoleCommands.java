package dev.mayfly.server.replication;

import static dev.mayfly.server.core.Flag.ADMIN;
import static dev.mayfly.server.core.Flag.BLOCKING;
import static dev.mayfly.server.core.Flag.FAST;
import static dev.mayfly.server.core.Flag.LOADING;
import static dev.mayfly.server.core.Flag.NOSCRIPT;
import static dev.mayfly.server.core.Flag.NO_ASYNC_LOADING;
import static dev.mayfly.server.core.Flag.STALE;
import static dev.mayfly.server.replication.ReplicationSettings.MAX_PORT;
import static dev.mayfly.server.replication.ReplicationSettings.MIN_REPLICAS_TO_WRITE;
import static dev.mayfly.server.replication.ReplicationSettings.REPLICAOF;
import static dev.mayfly.server.replication.ReplicationSettings.REPLICA_ANNOUNCED;
import static dev.mayfly.server.replication.ReplicationSettings.REPLICA_PRIORITY;
import static dev.mayfly.server.replication.ReplicationSettings.REPLICA_READ_ONLY;
import static dev.mayfly.server.replication.ReplicationSettings.REPL_BACKLOG_SIZE;

import dev.mayfly.server.config.Config;
import dev.mayfly.server.config.Types;
import dev.mayfly.server.core.Call;
import dev.mayfly.server.core.Category;
import dev.mayfly.server.core.CommandError;
import dev.mayfly.server.core.CommandTable.Declarer;
import dev.mayfly.server.core.Core;
import dev.mayfly.server.core.Group;
import dev.mayfly.server.core.Session;
import dev.mayfly.server.replication.ReplicationSettings.Address;
import dev.mayfly.server.resp.Reply;
import dev.mayfly.server.resp.RespWriter;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.TimeUnit;

/** What operators and Sentinel use to see and to change a server's role. */
final class RoleCommands {
  private final Replication replication;
  private final Config config;
  private final Backlog backlog;

  private RoleCommands(Replication replication) {
    this.replication = replication;
    this.config = replication.core.config();
    this.backlog = replication.backlog;
  }

  static void install(Replication replication) {
    Core core = replication.core;
    RoleCommands role = new RoleCommands(replication);
    Declarer server = core.commands().group(Group.SERVER);
    for (String name : List.of("replicaof", "slaveof")) {
      server
          .add(name, 3, "host port | NO ONE", "Follows a primary, or becomes one.", role::replicaOf)
          .flags(ADMIN, NOSCRIPT, STALE, NO_ASYNC_LOADING);
    }
    server
        .add(
            "role",
            1,
            "",
            "Returns the server's role, with its primary or its replicas.",
            role::role)
        .flags(NOSCRIPT, LOADING, STALE, FAST)
        .categories(Category.ADMIN, Category.DANGEROUS);
    server
        .add(
            "failover",
            -1,
            "[TO host port [FORCE]] [TIMEOUT milliseconds] [ABORT]",
            "Changes roles with a replica, losing no write.",
            replication.failover::command)
        .flags(ADMIN, NOSCRIPT, STALE);
    server
        .add(
            "wait",
            3,
            "numreplicas timeout",
            "Waits until replicas have all writes so far.",
            replication.waits::waitForReplicas)
        .flags(BLOCKING)
        .categories(Category.CONNECTION);
    server
        .add(
            "waitaof",
            4,
            "numlocal numreplicas timeout",
            "Waits until all writes so far are synced to logs.",
            replication.waits::waitForDisks)
        .flags(BLOCKING)
        .categories(Category.CONNECTION);
    core.info().add("Replication", role::describe);
  }

  /** Replies OK once the control thread has made a change; inside a transaction, at once. */
  static void replyAfter(Replication replication, Call call, Runnable change) {
    if (call.parent() != null) {
      call.reply().ok();
      replication.later(change);
      return;
    }
    Session session = call.session();
    session.suspend();
    replication.later(
        () -> {
          change.run();
          session.resume(RespWriter.encode(false, Reply::ok));
        });
  }

  private void replicaOf(Call call) {
    if (replication.failover.state() != Failover.State.NO_FAILOVER) {
      throw CommandError.of("REPLICAOF not allowed while failing over.");
    }
    // The setting changes now, because Sentinel has the config file rewritten in the same
    // transaction.
    if (call.arg(1).is("NO") && call.arg(2).is("ONE")) {
      config.set(REPLICAOF, Optional.empty());
      replyAfter(replication, call, replication::promote);
      return;
    }
    Address primary =
        new Address(
            call.arg(1).toString(), (int) call.longArg(2, 0, MAX_PORT, "Invalid master port"));
    if (config.get(REPLICAOF).equals(Optional.of(primary))) {
      call.reply().status("OK Already connected to specified master");
      return;
    }
    config.set(REPLICAOF, Optional.of(primary));
    replyAfter(replication, call, () -> replication.follow(primary, false));
  }

  private void role(Call call) {
    Reply reply = call.reply();
    PrimaryLink link = replication.link();
    if (link != null) {
      reply.array(5);
      reply.bulk("slave");
      reply.bulk(link.address.host());
      reply.integer(link.address.port());
      reply.bulk(Types.spell(link.state()));
      reply.integer(link.state() == PrimaryLink.State.CONNECTED ? backlog.end() : -1);
      return;
    }
    List<Replica> online = replication.replicas.in(Replica.State.ONLINE);
    reply.array(3);
    reply.bulk("master");
    reply.integer(backlog.end());
    reply.array(online.size());
    for (Replica replica : online) {
      reply.array(3);
      reply.bulk(replica.address);
      reply.bulk(replica.port);
      reply.bulk(Math.max(0, replica.acknowledged));
    }
  }

  private void describe(Call call, Map<String, Object> fields) {
    PrimaryLink link = replication.link();
    fields.put("role", link == null ? "master" : "slave");
    if (link != null) {
      describeLink(link, fields);
    }
    List<Replica> replicas = replication.replicas.all();
    fields.put("connected_slaves", replicas.size());
    if (config.get(MIN_REPLICAS_TO_WRITE) > 0) {
      fields.put("min_slaves_good_slaves", replication.replicas.countGood());
    }
    for (int i = 0; i < replicas.size(); i++) {
      Replica replica = replicas.get(i);
      fields.put(
          "slave" + i,
          "ip="
              + replica.address
              + ",port="
              + replica.port
              + ",state="
              + replica.state.label
              + ",offset="
              + Math.max(0, replica.acknowledged)
              + ",lag="
              + replica.lagSeconds()
              + ",type=replica");
    }
    Backlog.History history = backlog.history();
    fields.put("master_failover_state", Types.spell(replication.failover.state()));
    fields.put("master_replid", history.id());
    fields.put("master_replid2", history.formerId());
    fields.put("master_repl_offset", backlog.end());
    fields.put("second_repl_offset", history.formerEnd() + 1);
    fields.put("repl_backlog_active", replication.hasBacklog() ? 1 : 0);
    fields.put("repl_backlog_size", config.get(REPL_BACKLOG_SIZE));
    fields.put(
        "repl_backlog_first_byte_offset", replication.hasBacklog() ? backlog.start() + 1 : 0);
    fields.put("repl_backlog_histlen", backlog.end() - backlog.start());
  }

  private void describeLink(PrimaryLink link, Map<String, Object> fields) {
    boolean up = link.state() == PrimaryLink.State.CONNECTED;
    fields.put("master_host", link.address.host());
    fields.put("master_port", link.address.port());
    fields.put("master_link_status", up ? "up" : "down");
    fields.put(
        "master_last_io_seconds_ago",
        up
            ? TimeUnit.NANOSECONDS.toSeconds(System.nanoTime() - replication.follower.heardNanos)
            : -1);
    fields.put("master_sync_in_progress", link.state() == PrimaryLink.State.SYNC ? 1 : 0);
    fields.put("slave_read_repl_offset", backlog.end());
    fields.put("slave_repl_offset", backlog.end());
    if (!up) {
      fields.put("master_link_down_since_seconds", link.downSeconds());
    }
    fields.put("slave_priority", config.get(REPLICA_PRIORITY));
    fields.put("slave_read_only", config.get(REPLICA_READ_ONLY) ? 1 : 0);
    fields.put("replica_announced", config.get(REPLICA_ANNOUNCED) ? 1 : 0);
  }
}
