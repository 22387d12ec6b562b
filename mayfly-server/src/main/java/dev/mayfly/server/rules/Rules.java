package dev.mayfly.server.rules;

import dev.mayfly.engine.Key;
import dev.mayfly.engine.Observer.Removal;
import dev.mayfly.server.core.Call;
import dev.mayfly.server.core.Core;
import dev.mayfly.server.core.Dispatcher;
import dev.mayfly.server.core.Lifetimes;
import dev.mayfly.server.core.Local;
import dev.mayfly.server.core.RemovalListener;
import dev.mayfly.server.rules.RuleCounts.Count;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Puts the {@code rule} setting into force. While there is no rule, it has no hook anywhere. */
public final class Rules implements Lifetimes.Source, RemovalListener {
  private static final Local<Enforcer> ENFORCER =
      new Local<>(
          dispatcher -> new Enforcer(dispatcher, dispatcher.core().service(Rules.class).book));
  static final Local<ExpiryLog> EXPIRY_LOG = new Local<>(ExpiryLog::new);

  private final Core core;
  private volatile Rulebook book;

  private Rules(Core core) {
    this.core = core;
    this.book = new Rulebook(List.of(), core.store(), null);
  }

  public static void install(Core core) {
    Rules rules = core.provide(Rules.class, new Rules(core));
    core.config().watch(RuleSettings.RULE, rules::enact);
    core.stats().onReset(() -> rules.book.entries().forEach(entry -> entry.counts().reset()));
    ExpiryLog.install(core);
    RuleCommands.install(core, rules);
  }

  /** A log or a primary has had its own rules applied, and says what came of them. */
  @Override
  public @Nullable Lifetimes of(Call call) {
    return call.session().replaying || core.isReplica()
        ? null
        : call.local(ENFORCER).begin(call, book);
  }

  @Override
  public void removing(Dispatcher by, Key key, Removal cause) {
    boolean expired = cause == Removal.EXPIRED;
    Rulebook.Entry entry = book.match(key.name());
    if (entry != null) {
      entry.counts().add(expired ? Count.EXPIRED : Count.EVICTED, key);
      if (entry.log() != null && !core.isReplica()) {
        by.local(EXPIRY_LOG).note(key, expired, entry.log());
      }
    }
  }

  Rulebook book() {
    return book;
  }

  private void enact(List<Rule> rules) {
    Rulebook fresh = new Rulebook(rules, core.store(), book);
    core.store().setProtections(fresh.protectsKeys() ? fresh : null);
    book = fresh;
    core.removalListeners.set(this, !rules.isEmpty());
    core.setLifetimes(rules.isEmpty() ? null : this);
  }
}
