package dev.mayfly.server.clients;

import dev.mayfly.engine.bytes.Decimal;
import dev.mayfly.server.core.Authority;
import dev.mayfly.server.core.Call;
import dev.mayfly.server.core.CommandError;
import dev.mayfly.server.core.Session;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;

/** The filters of CLIENT LIST and CLIENT KILL. All that are given must hold. */
final class ClientFilter {
  record Client(Session session, Map<String, Object> fields) {
    String field(String name) {
      return String.valueOf(fields.get(name));
    }
  }

  private static final String FLAG_LETTERS = "OSMPxbtRBdcuAUreTIiEN";

  private final Call call;
  private final List<Predicate<Client>> tests = new ArrayList<>();
  private boolean skipsCaller;
  private int index = 2;

  ClientFilter(Call call, boolean skipsCaller) {
    this.call = call;
    this.skipsCaller = skipsCaller;
  }

  ClientFilter readArguments() {
    while (index < call.argc()) {
      if (index + 1 == call.argc()) {
        throw CommandError.syntax();
      }
      String option = call.arg(index++).toString().toLowerCase(Locale.ROOT);
      if (option.equals("skipme")) {
        skipsCaller = ClientCommands.choice(call.arg(index++), "YES", "NO");
      } else if (option.startsWith("not-")
          && !option.equals("not-maxage")
          && !option.equals("not-idle")) {
        tests.add(read(option.substring("not-".length())).negate());
      } else {
        tests.add(read(option));
      }
    }
    return this;
  }

  ClientFilter withAddress(String address) {
    tests.add(client -> client.field("addr").equals(address));
    return this;
  }

  List<Client> select() {
    long nowMillis = call.nowMillis();
    return call.core().sessions().all().stream()
        .filter(session -> !session.isKilled() && !(skipsCaller && session.id == call.session().id))
        .map(session -> new Client(session, ClientDescription.fields(session, nowMillis)))
        .filter(client -> tests.stream().allMatch(test -> test.test(client)))
        .toList();
  }

  private Predicate<Client> read(String option) {
    if (option.equals("id")) {
      Set<Long> ids = readIds();
      return client -> ids.contains(client.session.id);
    }
    String value = call.arg(index++).toString();
    return switch (option) {
      case "addr", "laddr", "name", "lib-name", "lib-ver" ->
          client -> client.field(option).equals(value);
      case "ip" -> client -> client.field("addr").replaceAll("^\\[|]?:\\d+$", "").equals(value);
      case "type" -> ofType(value);
      case "user" -> ofUser(value);
      case "maxage" -> atLeast("age", "maxage");
      case "idle" -> atLeast("idle", "idle");
      case "db" -> inDatabase();
      case "flags" -> hasLetters("flags", value, FLAG_LETTERS);
      case "capa" -> hasLetters("capa", value, "r");
      default -> throw CommandError.syntax();
    };
  }

  private Set<Long> readIds() {
    Set<Long> ids = new HashSet<>();
    for (long id;
        index < call.argc() && (id = Decimal.parse(call.arg(index))) != Decimal.INVALID;
        index++) {
      if (id < 1) {
        throw CommandError.of("client-id should be greater than 0");
      }
      ids.add(id);
    }
    return ids;
  }

  private static Predicate<Client> ofType(String type) {
    return switch (type.toLowerCase(Locale.ROOT)) {
      case "normal" ->
          client -> client.session.role == Session.Role.NORMAL && !client.session.subscribed;
      case "pubsub" ->
          client -> client.session.role == Session.Role.NORMAL && client.session.subscribed;
      case "replica", "slave" -> client -> client.session.role == Session.Role.REPLICA;
      case "primary", "master" -> client -> client.session.role == Session.Role.PRIMARY;
      default -> throw CommandError.of("Unknown client type '" + type + "'");
    };
  }

  private Predicate<Client> ofUser(String user) {
    if (!call.core().service(Authority.class).hasUser(user)) {
      throw CommandError.of("No such user '" + user + "'");
    }
    return client -> client.field("user").equals(user);
  }

  private Predicate<Client> atLeast(String field, String option) {
    long seconds =
        call.longArg(
            index - 1,
            Long.MIN_VALUE,
            Long.MAX_VALUE,
            option + " is not an integer or out of range");
    if (seconds <= 0) {
      throw CommandError.of(option + " should be greater than 0");
    }
    return client -> Long.parseLong(client.field(field)) >= seconds;
  }

  private Predicate<Client> inDatabase() {
    int last = call.core().store().databases() - 1;
    long database =
        call.longArg(
            index - 1, Long.MIN_VALUE, Long.MAX_VALUE, "DB is not an integer or out of range");
    if (database < 0 || database > last) {
      throw CommandError.of("DB number should be between 0 and " + last);
    }
    return client -> client.session.database == database;
  }

  private static Predicate<Client> hasLetters(String field, String letters, String known) {
    if (letters.chars().anyMatch(letter -> known.indexOf(letter) < 0)) {
      throw CommandError.of("Unknown " + field + " found in the provided filter: " + letters);
    }
    return client -> letters.chars().allMatch(letter -> client.field(field).indexOf(letter) >= 0);
  }
}
