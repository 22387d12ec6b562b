package dev.mayfly.server;

import dev.mayfly.server.acl.Acl;
import dev.mayfly.server.admin.AdminPort;
import dev.mayfly.server.aof.AppendOnlyLog;
import dev.mayfly.server.blocking.Blocking;
import dev.mayfly.server.clients.ClientCommands;
import dev.mayfly.server.clients.ConnectionCommands;
import dev.mayfly.server.clients.ImportMode;
import dev.mayfly.server.clients.Pause;
import dev.mayfly.server.core.Core;
import dev.mayfly.server.geo.GeoCommands;
import dev.mayfly.server.hashes.HashCommands;
import dev.mayfly.server.hll.HyperLogLogCommands;
import dev.mayfly.server.info.ClusterCommands;
import dev.mayfly.server.info.InfoCommand;
import dev.mayfly.server.info.MemoryCommands;
import dev.mayfly.server.info.ServerCommands;
import dev.mayfly.server.introspect.CommandCommands;
import dev.mayfly.server.introspect.ConfigCommands;
import dev.mayfly.server.journal.Journal;
import dev.mayfly.server.keys.DatabaseCommands;
import dev.mayfly.server.keys.DeadlineCommands;
import dev.mayfly.server.keys.KeyCommands;
import dev.mayfly.server.keys.ObjectCommands;
import dev.mayfly.server.keys.Sort;
import dev.mayfly.server.list.ListCommands;
import dev.mayfly.server.monitoring.CommandLogCommands;
import dev.mayfly.server.monitoring.LatencyCommands;
import dev.mayfly.server.monitoring.Monitors;
import dev.mayfly.server.pubsub.PubSubCommands;
import dev.mayfly.server.replication.Replication;
import dev.mayfly.server.rules.Rules;
import dev.mayfly.server.scripting.Scripting;
import dev.mayfly.server.sets.SetMemberCommands;
import dev.mayfly.server.shutdown.Shutdown;
import dev.mayfly.server.snapshot.DumpCommands;
import dev.mayfly.server.snapshot.SaveCommands;
import dev.mayfly.server.stream.StreamCommands;
import dev.mayfly.server.strings.BitCommands;
import dev.mayfly.server.strings.CounterCommands;
import dev.mayfly.server.strings.SetCommands;
import dev.mayfly.server.strings.StringCommands;
import dev.mayfly.server.tls.Tls;
import dev.mayfly.server.tracking.TrackingCommands;
import dev.mayfly.server.transactions.TransactionCommands;
import dev.mayfly.server.zset.SortedSetCommands;
import java.io.IOException;

/** Everything that a server can do. A feature comes after those whose services it uses. */
final class Features {
  private Features() {}

  static void install(Core core) throws IOException {
    Tls.install(core);
    InfoCommand.install(core);
    MemoryCommands.install(core);
    ServerCommands.install(core);
    ClusterCommands.install(core);
    ConfigCommands.install(core);
    CommandCommands.install(core);
    CommandLogCommands.install(core);
    LatencyCommands.install(core);
    Monitors.install(core);
    AdminPort.install(core);
    ConnectionCommands.install(core);
    ClientCommands.install(core);
    Pause.install(core);
    ImportMode.install(core);
    TrackingCommands.install(core);
    PubSubCommands.install(core);
    TransactionCommands.install(core);
    Blocking.install(core);
    Scripting.install(core);

    Rules.install(core);
    KeyCommands.install(core);
    DeadlineCommands.install(core);
    DatabaseCommands.install(core);
    ObjectCommands.install(core);
    Sort.install(core);

    SetCommands.install(core);
    StringCommands.install(core);
    CounterCommands.install(core);
    HashCommands.install(core);
    SetMemberCommands.install(core);
    BitCommands.install(core);

    ListCommands.install(core);
    StreamCommands.install(core);
    SortedSetCommands.install(core);
    GeoCommands.install(core);
    HyperLogLogCommands.install(core);

    core.provide(Journal.class, new Journal(core));
    DumpCommands.install(core);
    SaveCommands.install(core);
    AppendOnlyLog.install(core);
    Replication.install(core);
    Shutdown.install(core);

    Acl.install(core);
  }
}
