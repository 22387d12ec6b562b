package dev.mayfly.server.rules;

import static dev.mayfly.server.core.Flag.ADMIN;
import static dev.mayfly.server.core.Flag.LOADING;
import static dev.mayfly.server.core.Flag.NOSCRIPT;
import static dev.mayfly.server.core.Flag.STALE;
import static java.nio.charset.StandardCharsets.UTF_8;

import dev.mayfly.server.config.Config;
import dev.mayfly.server.config.ConfigException;
import dev.mayfly.server.config.Directive;
import dev.mayfly.server.core.Call;
import dev.mayfly.server.core.CommandError;
import dev.mayfly.server.core.CommandTable.Declarer;
import dev.mayfly.server.core.Core;
import dev.mayfly.server.core.Group;
import dev.mayfly.server.resp.Reply;
import dev.mayfly.server.rules.RuleCounts.Count;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.stream.IntStream;

/** RULE, which edits the {@code rule} setting and shows what it does. */
final class RuleCommands {
  private RuleCommands() {}

  static void install(Core core, Rules rules) {
    Declarer server = core.commands().group(Group.SERVER);
    server.container("rule", "Manages lifetime rules.");
    server
        .add(
            "rule|set",
            -4,
            "prefix [TTL duration] [MAXTTL duration] [JITTER amount] [SLIDING] [KEEPTTL] [NOEVICT] [EXPIRELOG stream]",
            "Sets the rule for the keys under a prefix, replacing any that it had.",
            RuleCommands::set)
        .flags(ADMIN, NOSCRIPT, LOADING, STALE);
    server
        .add(
            "rule|del",
            3,
            "prefix",
            "Removes a rule. Keys keep their deadlines.",
            RuleCommands::delete)
        .flags(ADMIN, NOSCRIPT, LOADING, STALE);
    server
        .add("rule|list", 2, "", "Returns the rules.", call -> list(call.reply(), rules.book()))
        .flags(LOADING, STALE);
    server
        .add(
            "rule|match",
            3,
            "key",
            "Returns the rule that applies to a key's name, if any.",
            call -> match(call, rules.book()))
        .flags(LOADING, STALE);
    server
        .add(
            "rule|stats",
            2,
            "",
            "Returns the counts of each rule.",
            call -> stats(call.reply(), rules.book()))
        .flags(LOADING, STALE);
  }

  private static void set(Call call) {
    Config config = call.core().config();
    try {
      Rule rule =
          RuleParser.parse(
              IntStream.range(2, call.argc())
                  .mapToObj(at -> Directive.decode(call.arg(at).toArray()))
                  .toList());
      synchronized (config) {
        config.set(RuleSettings.RULE, RuleList.with(config.get(RuleSettings.RULE), rule));
      }
    } catch (ConfigException refusal) {
      throw CommandError.of("invalid rule: " + refusal.getMessage());
    }
    call.reply().ok();
  }

  private static void delete(Call call) {
    Config config = call.core().config();
    byte[] prefix = call.arg(2).toArray();
    synchronized (config) {
      List<Rule> all = config.get(RuleSettings.RULE);
      List<Rule> others =
          all.stream()
              .filter(rule -> !Arrays.equals(rule.prefix().getBytes(UTF_8), prefix))
              .toList();
      config.set(RuleSettings.RULE, others);
      call.reply().integer(all.size() - others.size());
    }
  }

  private static void list(Reply reply, Rulebook book) {
    reply.array(book.entries().size());
    book.entries().forEach(entry -> describe(reply, entry.rule()));
  }

  private static void match(Call call, Rulebook book) {
    Rulebook.Entry entry = book.match(call.arg(2));
    if (entry == null) {
      call.reply().nil();
    } else {
      describe(call.reply(), entry.rule());
    }
  }

  private static void stats(Reply reply, Rulebook book) {
    reply.array(book.entries().size());
    for (Rulebook.Entry entry : book.entries()) {
      beginRow(reply, entry.rule(), Count.values().length);
      for (Count count : Count.values()) {
        reply.bulk(count.name().toLowerCase(Locale.ROOT));
        reply.integer(entry.counts().total(count));
      }
    }
  }

  private static void describe(Reply reply, Rule rule) {
    beginRow(reply, rule, 1);
    reply.bulk("options");
    reply.bulk(RuleList.text(rule.options()));
  }

  private static void beginRow(Reply reply, Rule rule, int moreFields) {
    reply.map(1 + moreFields);
    reply.bulk("prefix");
    reply.bulk(rule.prefix().getBytes(UTF_8));
  }
}
