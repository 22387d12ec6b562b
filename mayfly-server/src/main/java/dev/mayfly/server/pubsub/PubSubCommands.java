package dev.mayfly.server.pubsub;

import static dev.mayfly.server.core.Flag.FAST;
import static dev.mayfly.server.core.Flag.LOADING;
import static dev.mayfly.server.core.Flag.MAY_REPLICATE;
import static dev.mayfly.server.core.Flag.NOSCRIPT;
import static dev.mayfly.server.core.Flag.PUBSUB;
import static dev.mayfly.server.core.Flag.STALE;
import static dev.mayfly.server.core.Flag.WHILE_SUBSCRIBED;

import dev.mayfly.engine.bytes.Slice;
import dev.mayfly.server.core.Call;
import dev.mayfly.server.core.Command;
import dev.mayfly.server.core.CommandError;
import dev.mayfly.server.core.CommandTable.Declarer;
import dev.mayfly.server.core.Core;
import dev.mayfly.server.core.Group;
import dev.mayfly.server.core.KeySpec;
import dev.mayfly.server.core.Session;
import dev.mayfly.server.resp.Reply;
import dev.mayfly.server.resp.RespWriter;
import dev.mayfly.server.text.Glob;
import java.util.List;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Subscribing, publishing, and asking who listens. */
public final class PubSubCommands {
  private final PubSub pubSub;
  private final Declarer commands;

  private PubSubCommands(Core core) {
    this.pubSub = core.provide(PubSub.class, new PubSub());
    this.commands = core.commands().group(Group.PUBSUB);
  }

  public static void install(Core core) {
    PubSubCommands installed = new PubSubCommands(core);
    PubSub pubSub = installed.pubSub;
    installed.declare();
    new Notifications(core, pubSub).followSettings();
    core.info()
        .add(
            "Clients",
            (call, fields) ->
                fields.put(
                    "pubsub_clients",
                    core.sessions().all().stream().filter(session -> session.subscribed).count()));
    core.info()
        .add(
            "Stats",
            (call, fields) -> {
              fields.put("pubsub_channels", pubSub.nameCount(Topic.CHANNEL));
              fields.put("pubsub_patterns", pubSub.nameCount(Topic.PATTERN));
              fields.put("pubsubshard_channels", pubSub.nameCount(Topic.SHARD_CHANNEL));
            });
  }

  private void declare() {
    declareSubscribing(Topic.CHANNEL, "channel");
    declareSubscribing(Topic.PATTERN, "pattern");
    declareSubscribing(Topic.SHARD_CHANNEL, "shardchannel")
        .forEach(command -> command.keys(KeySpec.range(1, -1, 1, "not_key")));
    declare(
            "publish",
            3,
            "channel message",
            "Sends a message.",
            call -> publish(call, Topic.CHANNEL))
        .alsoLocks(PubSubCommands::shardOfChannel)
        .flags(FAST, MAY_REPLICATE);
    declare(
            "spublish",
            3,
            "shardchannel message",
            "Sends a message on a shard channel.",
            call -> publish(call, Topic.SHARD_CHANNEL))
        .alsoLocks(PubSubCommands::shardOfChannel)
        .flags(FAST, MAY_REPLICATE)
        .key("not_key");
    commands.container("pubsub", "Tells who subscribes to what.");
    declare(
        "pubsub|channels",
        -2,
        "[pattern]",
        "Lists the channels that have subscribers.",
        call -> list(call, Topic.CHANNEL));
    declare(
        "pubsub|shardchannels",
        -2,
        "[pattern]",
        "Lists the shard channels that have subscribers.",
        call -> list(call, Topic.SHARD_CHANNEL));
    declare(
        "pubsub|numsub",
        -2,
        "[channel ...]",
        "Counts the subscribers of channels.",
        call -> count(call, Topic.CHANNEL));
    declare(
        "pubsub|shardnumsub",
        -2,
        "[shardchannel ...]",
        "Counts the subscribers of shard channels.",
        call -> count(call, Topic.SHARD_CHANNEL));
    declare(
        "pubsub|numpat",
        2,
        "",
        "Counts the patterns that have subscribers.",
        call -> call.reply().integer(pubSub.nameCount(Topic.PATTERN)));
  }

  private Command declare(
      String name, int arity, String syntax, String summary, Command.Handler handler) {
    return commands.add(name, arity, syntax, summary, handler).flags(PUBSUB, LOADING, STALE);
  }

  private List<Command> declareSubscribing(Topic topic, String noun) {
    String more = "[" + noun + " ...]";
    return List.of(
        declare(
                topic.prefix + "subscribe",
                -2,
                noun + " " + more,
                "Subscribes to each " + noun + ".",
                call -> subscribe(call, topic))
            .flags(NOSCRIPT, WHILE_SUBSCRIBED),
        declare(
                topic.prefix + "unsubscribe",
                -1,
                more,
                "Unsubscribes from each " + noun + ", or from all.",
                call -> unsubscribe(call, topic))
            .flags(NOSCRIPT, WHILE_SUBSCRIBED));
  }

  private void subscribe(Call call, Topic topic) {
    if (topic == Topic.SHARD_CHANNEL && call.parent() != null) {
      throw CommandError.of("SSUBSCRIBE isn't allowed for a DENY BLOCKING client");
    }
    Subscriptions subscriptions = subscriptionsOf(call.session());
    for (int index = 1; index < call.argc() && !call.session().isKilled(); index++) {
      subscriptions.add(topic, call.arg(index));
      Consumer<Reply> confirmation =
          confirmation(topic.prefix + "subscribe", call.arg(index), subscriptions.count(topic));
      // As a reply it is sure to come before the first message.
      confirm(call, confirmation, call.session().replies == Session.Replies.ON);
    }
  }

  private void unsubscribe(Call call, Topic topic) {
    Subscriptions subscriptions = subscriptionsOf(call.session());
    List<Slice> names =
        call.argc() == 1
            ? subscriptions.names(topic)
            : IntStream.range(1, call.argc()).mapToObj(call::arg).toList();
    String verb = topic.prefix + "unsubscribe";
    for (Slice name : names) {
      subscriptions.remove(topic, name);
      // As mail it is sure to come after the last message.
      confirm(call, confirmation(verb, name, subscriptions.count(topic)), call.parent() != null);
    }
    if (names.isEmpty()) {
      confirm(call, confirmation(verb, null, subscriptions.count(topic)), call.parent() != null);
    }
  }

  private Subscriptions subscriptionsOf(Session session) {
    return session.attach(Subscriptions.class, () -> new Subscriptions(pubSub, session));
  }

  private static void confirm(Call call, Consumer<Reply> confirmation, boolean asReply) {
    if (asReply) {
      confirmation.accept(call.reply());
    } else {
      call.session().send(RespWriter.encode(call.session().resp3, confirmation));
    }
  }

  private static Consumer<Reply> confirmation(String verb, @Nullable Slice name, int count) {
    return reply -> {
      reply.push(3);
      reply.bulk(verb);
      if (name == null) {
        reply.nil();
      } else {
        reply.bulk(name);
      }
      reply.integer(count);
    };
  }

  /** Publishers to one channel take turns, so that all its subscribers see one order. */
  private static long shardOfChannel(Call call) {
    return call.core().store().shardBit(call.arg(1));
  }

  private void publish(Call call, Topic topic) {
    call.markForLog();
    call.reply().integer(pubSub.publish(topic, call.arg(1), call.arg(2)));
  }

  private void list(Call call, Topic topic) {
    if (call.argc() > 3) {
      throw CommandError.subcommandSyntax(call);
    }
    List<Slice> names = pubSub.names(topic);
    names.removeIf(name -> call.argc() == 3 && !Glob.matches(call.arg(2), name));
    call.reply().array(names.size());
    names.forEach(call.reply()::bulk);
  }

  private void count(Call call, Topic topic) {
    call.reply().array(2L * (call.argc() - 2));
    for (int index = 2; index < call.argc(); index++) {
      call.reply().bulk(call.arg(index));
      call.reply().integer(pubSub.subscriberCount(topic, call.arg(index)));
    }
  }
}
