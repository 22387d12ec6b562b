package dev.mayfly.server.geo;

import dev.mayfly.engine.bytes.Slice;
import dev.mayfly.engine.geo.Area;
import dev.mayfly.engine.geo.GeoHash;
import dev.mayfly.engine.geo.GeoSearch;
import dev.mayfly.engine.zset.SortedSet;
import dev.mayfly.server.core.Call;
import dev.mayfly.server.core.CommandError;
import dev.mayfly.server.core.Flag;
import org.jspecify.annotations.Nullable;

/** The arguments of a search, in any of its forms. */
final class GeoQuery {
  enum Form {
    RADIUS,
    RADIUS_BY_MEMBER,
    SEARCH,
    SEARCH_STORE;

    boolean namesItsArea() {
      return this == SEARCH || this == SEARCH_STORE;
    }
  }

  private enum Center {
    NONE,
    MEMBER,
    COORDINATES
  }

  private enum Shape {
    NONE,
    CIRCLE,
    BOX,
    POLYGON
  }

  boolean withDistance;
  boolean withHash;
  boolean withPosition;
  boolean storesDistance;
  double metersPerUnit = 1;

  /** The index of the key to store the hits in, or 0. */
  int destination;

  private final Call call;
  private final SortedSet set;
  private Center center = Center.NONE;
  private Shape shape = Shape.NONE;
  private double longitude;
  private double latitude;

  /** A circle has only a width, which is its radius. */
  private double width;

  private double height;
  private @Nullable Area polygon;
  private boolean sorts;
  private boolean farthestFirst;
  private boolean any;
  private long count;

  /** The argument to read next. */
  private int at;

  GeoQuery(Call call, SortedSet set, Form form) {
    this.call = call;
    this.set = set;
    destination = form == Form.SEARCH_STORE ? 1 : 0;
    at = destination + 2;
    if (form == Form.RADIUS) {
      readCoordinates();
      readRadius();
    } else if (form == Form.RADIUS_BY_MEMBER && set.size() > 0) {
      readMember();
      readRadius();
    } else if (form == Form.RADIUS_BY_MEMBER) {
      at += 3;
    }
    while (at < call.argc()) {
      Slice word = call.arg(at++);
      if (!readOption(word, form) && !(form.namesItsArea() && readArea(word))) {
        throw CommandError.syntax();
      }
    }
    check(form);
  }

  GeoSearch run() {
    Area area =
        polygon != null
            ? polygon
            : shape == Shape.BOX
                ? Area.box(longitude, latitude, width * metersPerUnit, height * metersPerUnit)
                : Area.circle(longitude, latitude, width * metersPerUnit);
    GeoSearch search = new GeoSearch(set, area, any ? count : Long.MAX_VALUE);
    if (sorts || (count > 0 && !any)) {
      search.sort(farthestFirst, count > 0 ? count : Long.MAX_VALUE);
    }
    return search;
  }

  private boolean readOption(Slice word, Form form) {
    if (word.is("WITHDIST")) {
      withDistance = true;
    } else if (word.is("WITHHASH")) {
      withHash = true;
    } else if (word.is("WITHCOORD")) {
      withPosition = true;
    } else if (word.is("ANY")) {
      any = true;
    } else if (word.is("ASC") || word.is("DESC")) {
      sorts = true;
      farthestFirst = word.is("DESC");
    } else if (word.is("COUNT") && has(1)) {
      count = call.longArg(at++);
      if (count <= 0) {
        throw CommandError.of("COUNT must be > 0");
      }
    } else if (form == Form.SEARCH_STORE && word.is("STOREDIST")) {
      storesDistance = true;
    } else if (!form.namesItsArea()
        && call.command().has(Flag.WRITE)
        && has(1)
        && (word.is("STORE") || word.is("STOREDIST"))) {
      storesDistance = word.is("STOREDIST");
      destination = at++;
    } else {
      return false;
    }
    return true;
  }

  private boolean readArea(Slice word) {
    boolean takesCenter = shape != Shape.POLYGON;
    if (word.is("FROMMEMBER") && has(1) && takesCenter && center != Center.COORDINATES) {
      readMember();
    } else if (word.is("FROMLONLAT") && has(2) && takesCenter && center != Center.MEMBER) {
      readCoordinates();
    } else if (word.is("BYRADIUS") && has(2) && mayBecome(Shape.CIRCLE)) {
      readRadius();
    } else if (word.is("BYBOX") && has(3) && mayBecome(Shape.BOX)) {
      readBox();
    } else if (word.is("BYPOLYGON")
        && has(2)
        && mayBecome(Shape.POLYGON)
        && center == Center.NONE) {
      readPolygon();
    } else {
      return false;
    }
    return true;
  }

  private void check(Form form) {
    if (destination != 0 && (withDistance || withHash || withPosition)) {
      throw CommandError.of(
          (form == Form.SEARCH_STORE ? "GEOSEARCHSTORE" : "STORE option in GEORADIUS")
              + " is not compatible with WITHDIST, WITHHASH and WITHCOORD options");
    } else if (form.namesItsArea() && center == Center.NONE && shape != Shape.POLYGON) {
      throw CommandError.of(
          "exactly one of FROMMEMBER or FROMLONLAT can be specified for " + call.arg(0));
    } else if (form.namesItsArea() && shape == Shape.NONE) {
      throw CommandError.of(
          "exactly one of BYRADIUS, BYBOX and BYPOLYGON can be specified for " + call.arg(0));
    } else if (any && count == 0) {
      throw CommandError.of("the ANY argument requires COUNT argument");
    } else if (destination > 1
        && !call.command().keysOf(call.args()).contains(call.arg(destination))) {
      // Only the key after the first STORE or STOREDIST has been locked and authorized.
      throw CommandError.syntax();
    }
  }

  private void readMember() {
    center = Center.MEMBER;
    Slice member = call.arg(at++);
    if (set.find(member)) {
      longitude = GeoHash.longitude(set.score());
      latitude = GeoHash.latitude(set.score());
    } else if (set.size() > 0) {
      throw CommandError.of("member " + member + " does not exist");
    }
  }

  private void readCoordinates() {
    center = Center.COORDINATES;
    readPoint();
  }

  private void readPoint() {
    longitude = GeoText.coordinate(call, at++);
    latitude = GeoText.coordinate(call, at++);
    GeoText.requireValid(longitude, latitude);
  }

  private void readRadius() {
    shape = Shape.CIRCLE;
    width = call.doubleArg(at++, "need numeric radius");
    if (width < 0) {
      throw CommandError.of("radius cannot be negative");
    }
    metersPerUnit = GeoText.metersPerUnit(call.arg(at++));
  }

  private void readBox() {
    shape = Shape.BOX;
    width = call.doubleArg(at++, "need numeric width");
    height = call.doubleArg(at++, "need numeric height");
    if (width < 0 || height < 0) {
      throw CommandError.of("height or width cannot be negative");
    }
    metersPerUnit = GeoText.metersPerUnit(call.arg(at++));
  }

  private void readPolygon() {
    shape = Shape.POLYGON;
    int corners =
        (int)
            call.longArg(at++, Integer.MIN_VALUE, Integer.MAX_VALUE, "invalid number of vertices");
    if (corners < 3 || !has(2L * corners)) {
      throw CommandError.of("GEOSEARCH BYPOLYGON must have at least 3 vertices");
    }
    double[] longitudes = new double[corners];
    double[] latitudes = new double[corners];
    for (int i = 0; i < corners; i++) {
      readPoint();
      longitudes[i] = longitude;
      latitudes[i] = latitude;
    }
    polygon = Area.polygon(longitudes, latitudes);
  }

  private boolean mayBecome(Shape wanted) {
    return shape == Shape.NONE || shape == wanted;
  }

  private boolean has(long words) {
    return at + words <= call.argc();
  }
}
