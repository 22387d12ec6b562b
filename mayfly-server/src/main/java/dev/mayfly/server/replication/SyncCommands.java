package dev.mayfly.server.replication;

import static dev.mayfly.server.core.Flag.ADMIN;
import static dev.mayfly.server.core.Flag.ALLOW_BUSY;
import static dev.mayfly.server.core.Flag.ALL_SHARDS;
import static dev.mayfly.server.core.Flag.LOADING;
import static dev.mayfly.server.core.Flag.NOSCRIPT;
import static dev.mayfly.server.core.Flag.NO_ASYNC_LOADING;
import static dev.mayfly.server.core.Flag.NO_MULTI;
import static dev.mayfly.server.core.Flag.STALE;

import dev.mayfly.engine.bytes.Slice;
import dev.mayfly.server.core.Call;
import dev.mayfly.server.core.CommandError;
import dev.mayfly.server.core.CommandTable.Declarer;
import dev.mayfly.server.core.Core;
import dev.mayfly.server.core.Group;
import dev.mayfly.server.core.Session;
import dev.mayfly.server.net.SocketLink;
import java.net.InetSocketAddress;
import java.util.concurrent.atomic.LongAdder;

/** What replicas send to their primary. */
final class SyncCommands {
  private final Replication replication;
  private final Backlog backlog;
  private final LongAdder fullSyncs;
  private final LongAdder partialSyncs;
  private final LongAdder refusedPartialSyncs;

  private SyncCommands(Replication replication) {
    this.replication = replication;
    this.backlog = replication.backlog;
    Core core = replication.core;
    fullSyncs = core.stats().counter("sync_full");
    partialSyncs = core.stats().counter("sync_partial_ok");
    refusedPartialSyncs = core.stats().counter("sync_partial_err");
  }

  static void install(Replication replication) {
    SyncCommands commands = new SyncCommands(replication);
    Declarer server = replication.core.commands().group(Group.SERVER);
    server
        .add(
            "psync",
            -3,
            "replicationid offset [FAILOVER]",
            "Used by a replica to ask for the stream of changes.",
            commands::psync)
        .flags(ADMIN, NOSCRIPT, NO_ASYNC_LOADING, NO_MULTI, ALL_SHARDS);
    server
        .add("sync", 1, "", "Sends a snapshot, and then the stream of changes.", commands::sync)
        .flags(ADMIN, NOSCRIPT, NO_ASYNC_LOADING, NO_MULTI, ALL_SHARDS);
    server
        .add(
            "replconf",
            -1,
            "[option value ...]",
            "Used by a replica to describe itself and its progress.",
            commands::replconf)
        .flags(ADMIN, NOSCRIPT, LOADING, STALE, ALLOW_BUSY);
  }

  private void psync(Call call) {
    String id = call.arg(1).toString();
    long offset = call.longArg(2) - 1;
    Replica replica = replicaOf(call);
    if (call.argc() > 3 && call.arg(3).is("FAILOVER")) {
      takeOver(replica, id, offset);
    } else if (admits(replica)) {
      attach(replica, id, offset);
    }
  }

  private void sync(Call call) {
    Replica replica = replicaOf(call);
    if (admits(replica)) {
      replica.silent = true;
      attach(replica, "?", -1);
    }
  }

  /** The primary asks this replica to change roles with it. */
  private void takeOver(Replica formerPrimary, String id, long offset) {
    if (!replication.core.isReplica()) {
      throw CommandError.of("PSYNC FAILOVER can't be sent to a master.");
    }
    if (!id.equals(backlog.history().id())) {
      throw CommandError.of("PSYNC FAILOVER replid must match my replid.");
    }
    mute(formerPrimary.session);
    replication.later(
        () -> {
          replication.promote();
          Replication.underAllLocks(replication.core, _ -> attach(formerPrimary, id, offset));
        });
  }

  private boolean admits(Replica replica) {
    if (replica.session.role == Session.Role.REPLICA) {
      return false;
    }
    if (replication.failover.state() != Failover.State.NO_FAILOVER) {
      throw new CommandError("NOMASTERLINK Can't SYNC while failing over");
    }
    PrimaryLink link = replication.link();
    if (replication.core.isReplica()
        && (link == null || link.state() != PrimaryLink.State.CONNECTED)) {
      throw new CommandError("NOMASTERLINK Can't SYNC while not connected with my master");
    }
    mute(replica.session);
    return true;
  }

  /** A reply would be read as a part of the stream. */
  private static void mute(Session session) {
    session.role = Session.Role.REPLICA;
    session.replies = Session.Replies.OFF;
  }

  /** Every shard must be locked. */
  private void attach(Replica replica, String id, long offset) {
    boolean hadBacklog = replication.hasBacklog();
    replication.keepBacklog();
    replica.heard();
    replication.replicas.set(replica, true);
    if (hadBacklog && backlog.continues(id, offset)) {
      partialSyncs.increment();
      replica.resume("+CONTINUE " + backlog.history().id() + "\r\n", offset);
    } else {
      refusedPartialSyncs.add(id.equals("?") ? 0 : 1);
      fullSyncs.increment();
      replica.state = Replica.State.AWAITING_SNAPSHOT;
      replication.requestFullSync();
    }
  }

  private void replconf(Call call) {
    if (call.argc() % 2 == 0) {
      throw CommandError.syntax();
    }
    Replica replica = replicaOf(call);
    for (int at = 1; at < call.argc(); at += 2) {
      Slice option = call.arg(at);
      if (option.is("ACK") || option.is("GETACK")) {
        acknowledge(call, replica, at);
        return;
      } else if (option.is("LISTENING-PORT")) {
        replica.port = (int) call.longArg(at + 1, 0, ReplicationSettings.MAX_PORT);
      } else if (option.is("IP-ADDRESS")) {
        replica.address = address(call.arg(at + 1).toString());
      } else if (option.is("RDB-ONLY")) {
        replica.wantsOnlySnapshot = call.longArg(at + 1, 0, 1) == 1;
      } else if (!option.is("CAPA") && !option.is("VERSION")) {
        throw CommandError.of("Unrecognized REPLCONF option: " + option);
      }
    }
    call.reply().ok();
  }

  /** It has no reply. */
  private void acknowledge(Call call, Replica replica, int at) {
    if (call.parent() != null) {
      call.reply().nil();
    } else if (call.arg(at).is("ACK")) {
      replica.acknowledged = Math.max(replica.acknowledged, call.longArg(at + 1));
      if (at + 3 < call.argc() && call.arg(at + 2).is("FACK")) {
        replica.synced = call.longArg(at + 3);
      }
      replica.heard();
      replication.waits.check();
    }
  }

  /** It becomes a part of a line of INFO, which Sentinel splits at commas. */
  private static String address(String text) {
    if (!text.matches("[\\w.:%-]{1,255}")) {
      throw CommandError.of("REPLCONF ip-address must be a host name or an IP address");
    }
    return text;
  }

  private Replica replicaOf(Call call) {
    Session session = call.session();
    if (!(session.link() instanceof SocketLink socket)) {
      throw CommandError.of("A replica must connect through a socket");
    }
    return session.attach(
        Replica.class,
        () -> {
          String address =
              socket.remoteAddress() instanceof InetSocketAddress remote
                  ? remote.getAddress().getHostAddress()
                  : "localhost";
          return new Replica(session, socket.channel(), address, replication.replicas);
        });
  }
}
