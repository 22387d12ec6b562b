package dev.mayfly.server.scripting;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.mayfly.lua.runtime.Budget;
import dev.mayfly.lua.value.Args;
import dev.mayfly.lua.value.LuaError;
import dev.mayfly.lua.value.LuaFunction;
import dev.mayfly.lua.value.LuaString;
import dev.mayfly.lua.value.LuaTable;
import dev.mayfly.lua.value.Values;
import dev.mayfly.server.core.Command;
import dev.mayfly.server.core.CommandError;
import dev.mayfly.server.info.InfoCommand;
import java.util.List;
import java.util.Objects;
import java.util.StringJoiner;
import java.util.function.BiConsumer;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.slf4j.event.Level;

/** The table that scripts know as {@code redis} and as {@code server}. */
final class ServerApi {
  private static final Logger LOG = LoggerFactory.getLogger(ServerApi.class);
  private static final List<String> LOG_LEVELS = List.of("DEBUG", "VERBOSE", "NOTICE", "WARNING");
  private static final int REPLICATE_TO_ALL = 3;

  private ServerApi() {}

  /** What a library's top level shares with running scripts: logging and the versions. */
  static LuaTable common() {
    LuaTable api = new LuaTable().define("log", (LuaFunction) ServerApi::log);
    for (String level : LOG_LEVELS) {
      api.define("LOG_" + level, (double) LOG_LEVELS.indexOf(level));
    }
    defineVersion(api, "REDIS", InfoCommand.REDIS_VERSION);
    defineVersion(api, "VALKEY", InfoCommand.VALKEY_VERSION);
    return api.define("SERVER_NAME", LuaString.of("valkey"));
  }

  static LuaTable create(Bridge bridge, Budget budget) {
    LuaTable api = common();
    BiConsumer<String, LuaFunction> function = api::define;
    function.accept("call", args -> bridge.call(args, true));
    function.accept("pcall", args -> bridge.call(args, false));
    function.accept("error_reply", ServerApi::errorReply);
    function.accept("status_reply", ServerApi::statusReply);
    function.accept("sha1hex", args -> sha1Hex(budget, args));
    function.accept("setresp", args -> setProtocol(bridge, args));
    function.accept("set_repl", args -> setReplication(bridge, args));
    function.accept("acl_check_cmd", args -> checkCommand(bridge, args));
    // Scripts are always replicated by their effects, and no debugger is ever attached.
    function.accept("replicate_commands", _ -> true);
    function.accept("breakpoint", _ -> false);
    function.accept("debug", _ -> Values.NONE);
    return api.define("REPL_NONE", 0.0)
        .define("REPL_AOF", 1.0)
        .define("REPL_SLAVE", 2.0)
        .define("REPL_REPLICA", 2.0)
        .define("REPL_ALL", (double) REPLICATE_TO_ALL);
  }

  /** Makes reading a missing field of {@code table} an error, as for a misspelled global. */
  static LuaTable strict(LuaTable table) {
    LuaFunction refuse =
        args -> {
          LuaString name = Args.string(args, 1);
          throw LuaError.raised(
              "Script attempted to access nonexistent global variable '" + name + "'");
        };
    table.setMetatable(new LuaTable().define("__index", refuse));
    return table;
  }

  /**
   * A {@code pcall} that hands over a command's error as its text, as scripts have always had it.
   */
  static LuaFunction unwrappingErrors(LuaFunction pcall) {
    return args -> {
      Object results = pcall.call(args);
      return Boolean.FALSE.equals(Values.first(results))
              && Values.pick(results, 1) instanceof LuaTable error
              && error.get(Fields.ERR) instanceof LuaString text
          ? Values.results(false, text)
          : results;
    };
  }

  private static void defineVersion(LuaTable api, String product, String version) {
    int number =
        Stream.of(version.split("\\.", -1))
            .mapToInt(Integer::parseInt)
            .reduce(0, (high, low) -> high << 8 | low);
    api.define(product + "_VERSION", LuaString.of(version))
        .define(product + "_VERSION_NUM", (double) number);
  }

  private static Object errorReply(@Nullable Object[] args) {
    if (args.length == 1 && args[0] instanceof LuaString given) {
      String text = given.toString();
      return Fields.error(text.startsWith("-") ? text.substring(1) : text);
    }
    return Fields.error("ERR wrong number or type of arguments");
  }

  private static Object statusReply(@Nullable Object[] args) {
    return args.length == 1 && args[0] instanceof LuaString text
        ? Fields.table(Fields.OK, text)
        : Fields.error("ERR wrong number or type of arguments");
  }

  private static Object sha1Hex(Budget budget, @Nullable Object[] args) {
    require(args.length == 1, "wrong number of arguments");
    LuaString text = Objects.requireNonNullElse(Values.toText(args[0]), LuaString.EMPTY);
    budget.spend(text.length());
    return LuaString.of(Sha1.hex(text.bytes()));
  }

  private static Object log(@Nullable Object[] args) {
    require(args.length >= 2, "server.log() requires two arguments or more.");
    require(Values.toNumber(args[0]) != null, "First argument must be a number (log level).");
    int level = Args.integer(args, 0);
    require(level >= 0 && level < LOG_LEVELS.size(), "Invalid log level.");
    StringJoiner words = new StringJoiner(" ");
    for (int i = 1; i < args.length; i++) {
      LuaString word = Values.toText(args[i]);
      if (word != null) {
        words.add(new String(word.bytes(), UTF_8).replaceAll("\\p{Cntrl}", " "));
      }
    }
    List<Level> levels = List.of(Level.TRACE, Level.DEBUG, Level.INFO, Level.WARN);
    LOG.atLevel(levels.get(level)).log("{}", words);
    return Values.NONE;
  }

  private static Object setProtocol(Bridge bridge, @Nullable Object[] args) {
    require(args.length == 1, "server.setresp() requires one argument.");
    int version = integerOrZero(args[0]);
    require(version == 2 || version == 3, "RESP version must be 2 or 3.");
    bridge.setResp3(version == 3);
    return Values.NONE;
  }

  private static Object setReplication(Bridge bridge, @Nullable Object[] args) {
    require(args.length == 1, "server.set_repl() requires one argument.");
    int targets = integerOrZero(args[0]);
    require(
        (targets & ~REPLICATE_TO_ALL) == 0,
        "Invalid replication flags. Use REPL_AOF, REPL_REPLICA, REPL_ALL or REPL_NONE.");
    bridge.setPropagates(targets != 0);
    return Values.NONE;
  }

  private static Object checkCommand(Bridge bridge, @Nullable Object[] args) {
    try {
      Command command = bridge.find(args);
      require(command != null, "Invalid command passed to server.acl_check_cmd()");
      return bridge.permits(Objects.requireNonNull(command));
    } catch (CommandError refusal) {
      throw LuaError.of(Fields.error(refusal.text()));
    }
  }

  private static int integerOrZero(@Nullable Object value) {
    return Objects.requireNonNullElse(Values.toNumber(value), 0.0).intValue();
  }

  private static void require(boolean acceptable, String message) {
    if (!acceptable) {
      throw Fields.misuse(message);
    }
  }
}
