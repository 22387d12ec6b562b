package dev.mayfly.server.scripting;

import static dev.mayfly.server.core.Flag.ALLOW_BUSY;
import static dev.mayfly.server.core.Flag.ALL_SHARDS;
import static dev.mayfly.server.core.Flag.DENYOOM;
import static dev.mayfly.server.core.Flag.NOSCRIPT;
import static dev.mayfly.server.core.Flag.WRITE;

import dev.mayfly.engine.bytes.Slice;
import dev.mayfly.server.core.Call;
import dev.mayfly.server.core.CommandError;
import dev.mayfly.server.core.CommandTable;
import dev.mayfly.server.core.Core;
import dev.mayfly.server.core.Group;
import dev.mayfly.server.rdb.Payload;
import dev.mayfly.server.resp.Reply;
import dev.mayfly.server.scripting.FunctionLibraries.Policy;
import dev.mayfly.server.text.Glob;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;

/** FCALL and FUNCTION. */
final class FunctionCommands {
  private static final String ENGINE = "LUA";

  private final Scripting scripting;
  private final FunctionLibraries libraries;

  FunctionCommands(Scripting scripting, FunctionLibraries libraries) {
    this.scripting = scripting;
    this.libraries = libraries;
  }

  void install(Core core) {
    CommandTable.Declarer commands = core.commands().group(Group.SCRIPTING);
    Scripting.declareRunner(
        commands, "fcall", "function", "Calls a function", this::call, this::onlyReads);
    commands.container("function", "Manages function libraries.");
    commands
        .add(
            "function|load",
            -3,
            "[REPLACE] source",
            "Loads a library, and gives its name.",
            this::load)
        .flags(WRITE, DENYOOM, NOSCRIPT, ALL_SHARDS);
    commands
        .add("function|delete", 3, "library", "Removes a library.", this::delete)
        .flags(WRITE, NOSCRIPT, ALL_SHARDS);
    commands
        .add("function|flush", -2, "[ASYNC | SYNC]", "Removes all libraries.", this::flush)
        .flags(WRITE, NOSCRIPT, ALL_SHARDS);
    commands
        .add(
            "function|restore",
            -3,
            "payload [FLUSH | APPEND | REPLACE]",
            "Loads the libraries of a dump.",
            this::restore)
        .flags(WRITE, DENYOOM, NOSCRIPT, ALL_SHARDS);
    commands
        .add(
            "function|dump",
            2,
            "",
            "Serializes all libraries.",
            call -> call.reply().bulk(Payload.ofFunctions(libraries.sources())))
        .flags(NOSCRIPT);
    commands
        .add(
            "function|list",
            -2,
            "[LIBRARYNAME pattern] [WITHCODE]",
            "Describes libraries and their functions.",
            this::list)
        .flags(NOSCRIPT);
    commands
        .add(
            "function|stats",
            2,
            "",
            "Describes the busy function, and counts those loaded.",
            this::stats)
        .flags(NOSCRIPT, ALLOW_BUSY);
    commands
        .add(
            "function|kill",
            2,
            "",
            "Stops a busy function that has not written.",
            call -> scripting.kill(call, Script.Kind.FUNCTION))
        .flags(NOSCRIPT, ALLOW_BUSY);
    core.info().add("Memory", (_, fields) -> describeMemory(fields));
  }

  private void describeMemory(Map<String, Object> fields) {
    fields.put("number_of_functions", libraries.functionCount());
    fields.put("number_of_libraries", libraries.all().size());
    fields.put("used_memory_functions", libraries.sourceBytes());
  }

  private void call(Call call) {
    libraries.limitState();
    Script function = libraries.find(call.arg(1));
    if (function == null) {
      throw CommandError.of("Function not found");
    }
    scripting
        .sandbox()
        .run(call, function, Scripting.keyCount(call, "Bad number of keys provided"));
  }

  private boolean onlyReads(Slice name) {
    Script function = libraries.find(name);
    return function != null && function.has(ScriptFlag.NO_WRITES);
  }

  private void load(Call call) {
    int last = call.argc() - 1;
    for (int i = 2; i < last; i++) {
      if (!call.arg(i).is("REPLACE")) {
        throw CommandError.of("Unknown option given: " + call.arg(i));
      }
    }
    String name = libraries.load(call.arg(last).toArray(), last > 2);
    changed(call);
    call.reply().bulk(name);
  }

  private void delete(Call call) {
    libraries.delete(call.arg(2).toString());
    changed(call);
    call.reply().ok();
  }

  private void flush(Call call) {
    if (call.argc() > 3) {
      throw CommandError.subcommandSyntax(call);
    }
    if (!Scripting.hasFlushMode(call)) {
      throw CommandError.of("FUNCTION FLUSH only supports SYNC|ASYNC option");
    }
    libraries.flush();
    changed(call);
    call.reply().ok();
  }

  private void restore(Call call) {
    if (call.argc() > 4) {
      throw CommandError.subcommandSyntax(call);
    }
    Policy policy = call.argc() == 3 ? Policy.APPEND : policy(call.arg(3));
    byte[] payload = call.arg(2).toArray();
    if (!Payload.isIntact(payload)) {
      throw CommandError.of("DUMP payload version or checksum are wrong");
    }
    try {
      libraries.restore(Payload.readFunctions(payload), policy);
    } catch (IOException _) {
      throw CommandError.of("given type is not a function");
    }
    changed(call);
    call.reply().ok();
  }

  private static Policy policy(Slice word) {
    return Stream.of(Policy.values())
        .filter(policy -> word.is(policy.name()))
        .findFirst()
        .orElseThrow(
            () ->
                CommandError.of(
                    "Wrong restore policy given, value should be either FLUSH, APPEND or REPLACE."));
  }

  /** A library is data, so changing one is logged and brings a save nearer. */
  private static void changed(Call call) {
    call.markForLog();
    call.dispatcher().tally().changes++;
  }

  private void list(Call call) {
    boolean withCode = false;
    String pattern = null;
    for (int i = 2; i < call.argc(); i++) {
      if (!withCode && call.arg(i).is("WITHCODE")) {
        withCode = true;
      } else if (pattern != null || !call.arg(i).is("LIBRARYNAME")) {
        throw CommandError.of("Unknown argument " + call.arg(i));
      } else if (++i == call.argc()) {
        throw CommandError.of("library name argument was not given");
      } else {
        pattern = call.arg(i).toString();
      }
    }
    String glob = Objects.requireNonNullElse(pattern, "*");
    List<Library> chosen =
        libraries.all().stream()
            .filter(library -> Glob.matchesIgnoringCase(glob, library.name()))
            .toList();
    call.reply().array(chosen.size());
    for (Library library : chosen) {
      describe(call.reply(), library, withCode);
    }
  }

  private static void describe(Reply reply, Library library, boolean withCode) {
    reply.map(withCode ? 4 : 3);
    field(reply, "library_name").bulk(library.name());
    field(reply, "engine").bulk(ENGINE);
    field(reply, "functions").array(library.functions().size());
    for (Library.Member member : library.functions()) {
      reply.map(3);
      field(reply, "name").bulk(member.script().name());
      if (member.description() == null) {
        field(reply, "description").nil();
      } else {
        field(reply, "description").bulk(member.description().bytes());
      }
      field(reply, "flags").set(member.script().flags().size());
      member.script().flags().forEach(flag -> reply.status(flag.label()));
    }
    if (withCode) {
      field(reply, "library_code").bulk(library.source());
    }
  }

  private void stats(Call call) {
    Watchdog.Busy busy = scripting.watchdog.busy();
    if (busy != null && busy.script().kind() != Script.Kind.FUNCTION) {
      throw busy.refusal();
    }
    Reply reply = call.reply();
    reply.map(2);
    if (busy == null) {
      field(reply, "running_script").nil();
    } else {
      describe(field(reply, "running_script"), busy);
    }
    field(reply, "engines").map(1);
    field(reply, ENGINE).map(2);
    field(reply, "libraries_count").integer(libraries.all().size());
    field(reply, "functions_count").integer(libraries.functionCount());
  }

  private static void describe(Reply reply, Watchdog.Busy busy) {
    reply.map(3);
    field(reply, "name").bulk(busy.script().name());
    field(reply, "command").array(busy.command().count());
    for (int i = 0; i < busy.command().count(); i++) {
      reply.bulk(busy.command().get(i));
    }
    field(reply, "duration_ms")
        .integer(TimeUnit.NANOSECONDS.toMillis(System.nanoTime() - busy.startNanos()));
  }

  private static Reply field(Reply reply, String name) {
    reply.bulk(name);
    return reply;
  }
}
