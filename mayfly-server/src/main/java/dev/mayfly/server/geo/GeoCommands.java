package dev.mayfly.server.geo;

import static dev.mayfly.server.core.Flag.BRIEF;
import static dev.mayfly.server.core.Flag.DENYOOM;
import static dev.mayfly.server.core.Flag.READONLY;
import static dev.mayfly.server.core.Flag.WRITE;

import dev.mayfly.engine.Key;
import dev.mayfly.engine.Prefetcher;
import dev.mayfly.engine.geo.Earth;
import dev.mayfly.engine.geo.GeoHash;
import dev.mayfly.engine.geo.GeoSearch;
import dev.mayfly.engine.record.Kind;
import dev.mayfly.engine.zset.SortedSet;
import dev.mayfly.server.core.Call;
import dev.mayfly.server.core.CommandError;
import dev.mayfly.server.core.CommandTable.Declarer;
import dev.mayfly.server.core.Core;
import dev.mayfly.server.core.Event;
import dev.mayfly.server.core.Group;
import dev.mayfly.server.core.KeySpec;
import dev.mayfly.server.geo.GeoQuery.Form;
import dev.mayfly.server.resp.Args;
import dev.mayfly.server.resp.Doubles;
import dev.mayfly.server.resp.Reply;
import dev.mayfly.server.zset.Addition;
import dev.mayfly.server.zset.Result;
import dev.mayfly.server.zset.Workspace;

/** Adds, locates and searches places. */
public final class GeoCommands {
  private static final Event RADIUS_STORED = new Event('z', "georadiusstore");
  private static final Event SEARCH_STORED = new Event('z', "geosearchstore");

  private static final String UNIT = " M|KM|FT|MI";
  private static final String ORDER = " [ASC|DESC] [COUNT count [ANY]]";
  private static final String DETAILS = " [WITHCOORD] [WITHDIST] [WITHHASH]";
  private static final String AREA =
      " [FROMMEMBER member|FROMLONLAT longitude latitude] BYRADIUS radius unit|BYBOX width height"
          + " unit|BYPOLYGON corners longitude latitude [longitude latitude ...]";

  private GeoCommands() {}

  public static void install(Core core) {
    Declarer commands = core.commands().group(Group.GEO);
    commands
        .add(
            "geoadd",
            -5,
            "key [NX|XX] [CH] longitude latitude member [longitude latitude member ...]",
            "Adds or moves places.",
            GeoCommands::add)
        .flags(WRITE, DENYOOM)
        .key("RW update")
        .looksAhead(GeoCommands::notePlaces);
    commands
        .add(
            "geopos",
            -2,
            "key [member ...]",
            "Gives the coordinates of places.",
            GeoCommands::positions)
        .flags(READONLY)
        .key("RO access")
        .members(2, 1);
    commands
        .add(
            "geohash",
            -2,
            "key [member ...]",
            "Gives the geohashes of places.",
            GeoCommands::hashes)
        .flags(READONLY)
        .key("RO access")
        .members(2, 1);
    commands
        .add(
            "geodist",
            -4,
            "key member member [M|KM|FT|MI]",
            "Measures between two places.",
            GeoCommands::distance)
        .flags(READONLY, BRIEF)
        .key("RO access")
        .members(2, 1);
    commands
        .add(
            "geosearch",
            -7,
            "key" + AREA + ORDER + DETAILS,
            "Lists the places in a circle, box or polygon.",
            call -> search(call, Form.SEARCH))
        .flags(READONLY)
        .key("RO access");
    commands
        .add(
            "geosearchstore",
            -8,
            "destination source" + AREA + ORDER + " [STOREDIST]",
            "Stores the places in a circle, box or polygon.",
            call -> search(call, Form.SEARCH_STORE))
        .flags(WRITE, DENYOOM)
        .keys(KeySpec.at(1, "OW update"), KeySpec.at(2, "RO access"));
    declareRadius(commands, "georadius", 6, "longitude latitude", Form.RADIUS);
    declareRadius(commands, "georadiusbymember", 5, "member", Form.RADIUS_BY_MEMBER);
  }

  private static void declareRadius(
      Declarer commands, String name, int words, String center, Form form) {
    String syntax = "key " + center + " radius" + UNIT + ORDER + DETAILS;
    commands
        .add(
            name,
            -words,
            syntax + " [STORE key|STOREDIST key]",
            "Lists or stores the places in a circle.",
            call -> search(call, form))
        .flags(WRITE, DENYOOM)
        .keys(
            KeySpec.at(1, "RO access"),
            KeySpec.after("STORE", words, "OW update"),
            KeySpec.after("STOREDIST", words, "OW update"));
    commands
        .add(
            name + "_ro",
            -words,
            syntax,
            "Lists the places in a circle.",
            call -> search(call, form))
        .flags(READONLY)
        .key("RO access");
  }

  private static void add(Call call) {
    Workspace workspace = Workspace.of(call);
    Addition addition = workspace.addition(call, false);
    int words = call.argc() - addition.end();
    if (words == 0 || words % 3 != 0 || addition.excludesEveryMember()) {
      throw CommandError.syntax();
    }
    double[] scores = workspace.scores(words / 3);
    for (int i = 0; i < words / 3; i++) {
      double longitude = GeoText.coordinate(call, addition.end() + 3 * i);
      double latitude = GeoText.coordinate(call, addition.end() + 3 * i + 1);
      GeoText.requireValid(longitude, latitude);
      scores[i] = (double) GeoHash.score(longitude, latitude);
    }
    addition.run(call, scores, 3);
  }

  private static void notePlaces(Args args, Prefetcher prefetcher) {
    for (int at = args.count() - 1; at > 3; at -= 3) {
      double longitude = Doubles.parseSaturating(args.get(at - 2));
      double latitude = Doubles.parseSaturating(args.get(at - 1));
      prefetcher.addPlaces(args.get(at), (double) GeoHash.score(longitude, latitude));
    }
  }

  private static void positions(Call call) {
    SortedSet set = Workspace.read(call, 1);
    call.reply().array(call.argc() - 2);
    for (int at = 2; at < call.argc(); at++) {
      if (set.find(call.arg(at))) {
        GeoText.of(call).position(call.reply(), set.score());
      } else {
        call.reply().nilArray();
      }
    }
  }

  private static void hashes(Call call) {
    SortedSet set = Workspace.read(call, 1);
    call.reply().array(call.argc() - 2);
    for (int at = 2; at < call.argc(); at++) {
      if (set.find(call.arg(at))) {
        call.reply().bulk(GeoHash.text(set.score()));
      } else {
        call.reply().nil();
      }
    }
  }

  private static void distance(Call call) {
    if (call.argc() > 5) {
      throw CommandError.syntax();
    }
    double metersPerUnit = call.argc() == 5 ? GeoText.metersPerUnit(call.arg(4)) : 1;
    SortedSet set = Workspace.read(call, 1);
    double from = set.find(call.arg(2)) ? set.score() : Double.NaN;
    if (Double.isNaN(from) || !set.find(call.arg(3))) {
      call.reply().nil();
      return;
    }
    double to = set.score();
    double meters =
        Earth.meters(
            GeoHash.longitude(from),
            GeoHash.latitude(from),
            GeoHash.longitude(to),
            GeoHash.latitude(to));
    GeoText.of(call).distance(call.reply(), meters / metersPerUnit);
  }

  private static void search(Call call, Form form) {
    Key source = call.read(form == Form.SEARCH_STORE ? 2 : 1, Kind.ZSET);
    SortedSet set = Workspace.of(call).open(source);
    GeoQuery query = new GeoQuery(call, set, form);
    GeoSearch hits = query.run();
    if (query.destination == 0) {
      list(call, query, hits, set);
      return;
    }
    Result.reserve(call, source, set.size(), hits.count());
    try (Result result = Result.beside(call, query.destination)) {
      for (int hit = 0; hit < hits.count(); hit++) {
        set.seek(hits.rank(hit));
        double score = query.storesDistance ? hits.meters(hit) / query.metersPerUnit : set.score();
        result.add(set.member(), score);
      }
      result.store(call, query.destination, form.namesItsArea() ? SEARCH_STORED : RADIUS_STORED);
    }
  }

  private static void list(Call call, GeoQuery query, GeoSearch hits, SortedSet set) {
    Reply reply = call.reply();
    GeoText text = GeoText.of(call);
    int details =
        (query.withDistance ? 1 : 0) + (query.withHash ? 1 : 0) + (query.withPosition ? 1 : 0);
    reply.array(hits.count());
    for (int hit = 0; hit < hits.count(); hit++) {
      set.seek(hits.rank(hit));
      if (details > 0) {
        reply.array(1 + details);
      }
      reply.bulk(set.member());
      if (query.withDistance) {
        text.distance(reply, hits.meters(hit) / query.metersPerUnit);
      }
      if (query.withHash) {
        reply.integer((long) set.score());
      }
      if (query.withPosition) {
        text.position(reply, set.score());
      }
    }
  }
}
