package dev.mayfly.server.acl;

import dev.mayfly.engine.bytes.Slice;
import dev.mayfly.server.config.Settings;
import dev.mayfly.server.core.Authority;
import dev.mayfly.server.core.Call;
import dev.mayfly.server.core.Command;
import dev.mayfly.server.core.CommandError;
import dev.mayfly.server.core.Core;
import dev.mayfly.server.core.Dispatcher;
import dev.mayfly.server.core.Gate;
import dev.mayfly.server.core.Group;
import dev.mayfly.server.core.Session;
import dev.mayfly.server.core.Transaction;
import dev.mayfly.server.pubsub.PubSub;
import dev.mayfly.server.pubsub.Topic;
import dev.mayfly.server.resp.Args;
import dev.mayfly.server.text.ByteText;
import java.util.List;
import java.util.function.Consumer;

/**
 * Access control. Its gate stands only while somebody is restricted, so other servers pay nothing
 * for it.
 */
public final class Acl implements Authority {
  final Users users;
  final UserSource source;
  final Checker checker;
  final DenialLog log;

  private final Core core;
  private final Gate gate = this::admits;
  private final Consumer<Dispatcher> settler = this::settleOnTick;

  private Acl(Core core) {
    this.core = core;
    this.users = new Users(core.config(), core.commands(), () -> core.gates.addFirst(gate));
    this.source = new UserSource(core.config(), users);
    this.checker = new Checker(core.commands(), core.store().databases());
    this.log = new DenialLog(core);
  }

  /** To be installed last, since rules may name any command. */
  public static void install(Core core) {
    Acl acl = new Acl(core);
    new AclCommands(acl).declare(core.commands().group(Group.SERVER));
    acl.source.load();
    core.provide(Authority.class, acl);
    core.sessions().setDefaultUser(acl.users.defaultUser());
    core.config().watch(AclSettings.ACLLOG_MAX_LEN, acl.log::setMaxLength);
    // As the last watcher, it never hears of a CONFIG SET that another then vetoes. Undoing one
    // would wipe the passwords that the default user has from ACL rules.
    core.onStart.add(() -> core.config().watch(Settings.REQUIREPASS, acl.users::followRequirepass));
  }

  @Override
  public void logIn(Call call, Slice name, Slice password) {
    User user = users.find(name.toString());
    // An unknown name costs a hash too, so that the time does not tell which names exist.
    boolean accepted =
        (user == null ? users.defaultUser() : user).rights.accepts(password.toArray());
    if (user == null || !accepted) {
      log.add(call, Denial.Reason.AUTH, call.arg(0).toString(), name.toString());
      throw new CommandError("WRONGPASS invalid username-password pair or user is disabled.");
    }
    admit(call.session(), user);
  }

  @Override
  public void logInAsCertified(Session session, List<String> names) {
    for (String name : names) {
      User user = users.find(ByteText.encode(name));
      if (user != null && user.isEnabled()) {
        admit(session, user);
        return;
      }
    }
    log.addUnknownCertificate(session, ByteText.encode(names.getFirst()));
  }

  @Override
  public boolean hasUser(String name) {
    return users.find(name) != null;
  }

  @Override
  public boolean permits(Session session, Command command, Args args) {
    return !(session.user instanceof User user)
        || checker.check(user.rights, command, args, session.database) == null;
  }

  @Override
  public boolean mayReadAnyKey(Call call) {
    return !(call.session().user instanceof User user)
        || user.rights.selectors().stream()
            .anyMatch(
                selector ->
                    selector.readsAnyKey()
                        && checker.check(selector, call.command(), call.args(), call.database())
                            == null);
  }

  /** Ends the sessions that a change to the users has left without a right to what they have. */
  void afterChange(Call call) {
    Session caller = call.session();
    for (Session session : core.sessions().all()) {
      if (session.id != caller.id && mustEnd(session)) {
        session.kill();
      }
    }
    caller.closeAfterReply |= mustEnd(caller);
    synchronized (core.config()) {
      core.ticks.add(settler);
    }
  }

  /**
   * Looks again, for a SUBSCRIBE that was under way during the change, and takes the gate down if
   * it can. A deleted user's last commands still need it.
   */
  private void settle() {
    synchronized (core.config()) {
      List<Session> ending = core.sessions().all().stream().filter(Acl::mustEnd).toList();
      ending.stream().filter(session -> !session.closeAfterReply).forEach(Session::kill);
      if (ending.isEmpty()) {
        core.ticks.set(settler, false);
        if (users.all().stream().noneMatch(user -> user.rights.isRestricted())) {
          core.gates.set(gate, false);
        }
      }
    }
  }

  private static void admit(Session session, User user) {
    session.user = user;
    session.authenticated = true;
    if (user.deleted) { // just now, by a thread that may have missed this session
      session.closeAfterReply = true;
    }
  }

  private static boolean mustEnd(Session session) {
    return session.user instanceof User user
        && (user.deleted || !keepsSubscriptions(session, user.rights));
  }

  private static boolean keepsSubscriptions(Session session, Rights rights) {
    for (Topic topic : Topic.values()) {
      for (Slice name : PubSub.subscriptionsOf(session, topic)) {
        if (rights.selectors().stream()
            .noneMatch(selector -> selector.allowsChannel(name, topic == Topic.PATTERN))) {
          return false;
        }
      }
    }
    return true;
  }

  private boolean admits(Call call) {
    Session session = call.session();
    if (!(session.user instanceof User user) || call.isProbe()) {
      return true;
    }
    Transaction queue = session.transaction;
    int database =
        queue == null || queue.selectedDatabase < 0 ? session.database : queue.selectedDatabase;
    Denial denial = checker.check(user.rights, call.command(), call.args(), database);
    if (denial != null) {
      log.add(call, denial.reason(), denial.object(call.command(), call.args()), user.name());
      throw refusal(call, denial, user);
    }
    if (queue != null
        && call.command().name().equals("select")
        && checker.databaseIn(call.arg(1)) >= 0) {
      queue.selectedDatabase = checker.databaseIn(call.arg(1));
    }
    return true;
  }

  private static CommandError refusal(Call call, Denial denial, User user) {
    Call parent = call.parent();
    String message = denial.message(user.name(), call.command(), call.args());
    if (parent == null) {
      return new CommandError("NOPERM " + message);
    }
    return parent.command().group() == Group.SCRIPTING
        ? CommandError.of("ACL failure in script: " + message)
        : new CommandError(
            "NOPERM ACLs rules changed between the moment the transaction was accumulated and the EXEC call."
                + " This command is no longer allowed for the following reason: "
                + denial.reason().inTransaction);
  }

  private void settleOnTick(Dispatcher unused) {
    settle();
  }
}
