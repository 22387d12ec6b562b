package dev.mayfly.server.stream;

import static dev.mayfly.server.core.Flag.DENYOOM;
import static dev.mayfly.server.core.Flag.WRITE;

import dev.mayfly.engine.Key;
import dev.mayfly.engine.bytes.Slice;
import dev.mayfly.engine.record.Kind;
import dev.mayfly.engine.stream.Group;
import dev.mayfly.engine.stream.StreamId;
import dev.mayfly.engine.stream.StreamValue;
import dev.mayfly.server.blocking.Blocking;
import dev.mayfly.server.core.Call;
import dev.mayfly.server.core.CommandError;
import dev.mayfly.server.core.CommandTable;
import dev.mayfly.server.core.Event;
import dev.mayfly.server.core.KeySpec;

/** XGROUP. */
final class GroupCommands {
  private static final Event CREATE = new Event('t', "xgroup-create");
  private static final Event SET_ID = new Event('t', "xgroup-setid");
  private static final Event DESTROY = new Event('t', "xgroup-destroy");
  private static final Event DELETE_CONSUMER = new Event('t', "xgroup-delconsumer");
  private static final int KEY = 2;
  private static final int GROUP = 3;

  private record Options(boolean makesStream, long entriesRead) {}

  private GroupCommands() {}

  static void declare(CommandTable.Declarer streams) {
    streams.container("xgroup", "Manages consumer groups.");
    streams
        .add(
            "xgroup|create",
            -5,
            "key group id|$ [MKSTREAM] [ENTRIESREAD count]",
            "Creates a consumer group.",
            GroupCommands::create)
        .flags(WRITE, DENYOOM)
        .keys(KeySpec.at(KEY, "RW insert"));
    streams
        .add(
            "xgroup|setid",
            -5,
            "key group id|$ [ENTRIESREAD count]",
            "Sets the ID up to which a group has delivered.",
            GroupCommands::setId)
        .flags(WRITE)
        .keys(KeySpec.at(KEY, "RW update"));
    streams
        .add("xgroup|destroy", 4, "key group", "Removes a consumer group.", GroupCommands::destroy)
        .flags(WRITE)
        .keys(KeySpec.at(KEY, "RW delete"));
    streams
        .add(
            "xgroup|createconsumer",
            5,
            "key group consumer",
            "Creates a consumer.",
            GroupCommands::createConsumer)
        .flags(WRITE, DENYOOM)
        .keys(KeySpec.at(KEY, "RW insert"));
    streams
        .add(
            "xgroup|delconsumer",
            5,
            "key group consumer",
            "Removes a consumer and its pending entries.",
            GroupCommands::deleteConsumer)
        .flags(WRITE)
        .keys(KeySpec.at(KEY, "RW delete"));
  }

  /** The group that a subcommand names, in the stream at a key that exists. */
  static Group namedGroup(Call call, Key key) {
    Group group = Streams.of(call).group(key, call.arg(GROUP));
    if (group == null) {
      throw new CommandError(
          "NOGROUP No such consumer group '"
              + call.arg(GROUP)
              + "' for key name '"
              + key.name()
              + "'");
    }
    return group;
  }

  private static void create(Call call) {
    Options options = readOptions(call, true);
    Key key = options.makesStream ? call.write(KEY, Kind.STREAM) : existingKey(call);
    if (call.argc() > 8) {
      throw CommandError.subcommandSyntax(call);
    }
    Streams streams = Streams.of(call);
    StreamId id = call.arg(4).is("$") ? null : Ids.exact(call.arg(4), streams.id);
    if (streams.group(key, call.arg(GROUP)) != null) {
      throw new CommandError("BUSYGROUP Consumer Group name already exists");
    }
    boolean isNew = !key.exists();
    StreamValue stream = streams.view(key);
    stream.addGroup(call.arg(GROUP), id != null ? id : stream.lastId(), options.entriesRead);
    if (isNew) {
      call.changed(key, Event.SILENT);
    }
    report(call, key, CREATE);
    call.reply().ok();
  }

  private static void setId(Call call) {
    Options options = readOptions(call, false);
    Key key = existingKey(call);
    Group group = namedGroup(call, key);
    if (call.argc() > 7) {
      throw CommandError.subcommandSyntax(call);
    }
    Streams streams = Streams.of(call);
    Slice id = call.arg(4);
    group.setPosition(
        id.is("$") ? streams.stream().lastId() : Ids.bound(id, 0, streams.id), options.entriesRead);
    report(call, key, SET_ID);
    call.reply().ok();
  }

  private static void destroy(Call call) {
    Key key = existingKey(call);
    Streams streams = Streams.of(call);
    Group group = streams.group(key, call.arg(GROUP));
    if (group != null) {
      streams.stream().removeGroup(group);
      report(call, key, DESTROY);
      Blocking.signal(call, key);
    }
    call.reply().integer(group != null);
  }

  private static void createConsumer(Call call) {
    Key key = existingKey(call);
    Group group = namedGroup(call, key);
    boolean isNew = group.consumers().find(call.arg(4)) == 0;
    if (isNew) {
      Streams.addConsumer(call, key, group, call.arg(4));
    }
    call.reply().integer(isNew);
  }

  private static void deleteConsumer(Call call) {
    Key key = existingKey(call);
    Group group = namedGroup(call, key);
    int consumer = group.consumers().find(call.arg(4));
    long dropped = 0;
    if (consumer != 0) {
      dropped = group.removeConsumer(consumer);
      report(call, key, DELETE_CONSUMER);
    }
    call.reply().integer(dropped);
  }

  private static Options readOptions(Call call, boolean creating) {
    boolean makesStream = false;
    long entriesRead = Group.UNKNOWN;
    int at = 5;
    while (at < call.argc()) {
      Slice option = call.arg(at++);
      if (creating && option.is("MKSTREAM")) {
        makesStream = true;
      } else if (option.is("ENTRIESREAD") && at < call.argc()) {
        entriesRead = call.longArg(at++);
        if (entriesRead < Group.UNKNOWN) {
          throw CommandError.of("value for ENTRIESREAD must be positive or -1");
        }
      } else {
        throw CommandError.subcommandSyntax(call);
      }
    }
    return new Options(makesStream, entriesRead);
  }

  private static Key existingKey(Call call) {
    Key key = call.write(KEY, Kind.STREAM);
    if (!key.exists()) {
      throw CommandError.of(
          "The XGROUP subcommand requires the key to exist. Note that for CREATE you may want to use the MKSTREAM option to create an empty stream automatically.");
    }
    return key;
  }

  private static void report(Call call, Key key, Event event) {
    Streams.groupChanged(call);
    call.dispatcher().changes().noticed(key, event);
  }
}
