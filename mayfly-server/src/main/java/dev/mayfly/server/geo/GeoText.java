package dev.mayfly.server.geo;

import dev.mayfly.engine.bytes.Decimal;
import dev.mayfly.engine.bytes.Slice;
import dev.mayfly.engine.geo.GeoHash;
import dev.mayfly.server.core.Call;
import dev.mayfly.server.core.CommandError;
import dev.mayfly.server.core.Local;
import dev.mayfly.server.resp.Doubles;
import dev.mayfly.server.resp.Reply;
import java.math.BigDecimal;
import java.math.RoundingMode;

/** Reads and writes coordinates, distances and units. */
final class GeoText {
  private static final Local<GeoText> LOCAL = new Local<>(_ -> new GeoText());
  private static final long COORDINATE_SCALE = 100_000_000_000_000_000L;
  private static final long DISTANCE_SCALE = 10_000;

  private final byte[] digits = new byte[2 * Decimal.MAX_LENGTH];
  private final Slice text = new Slice();

  private GeoText() {}

  static GeoText of(Call call) {
    return call.local(LOCAL);
  }

  static double coordinate(Call call, int index) {
    return call.doubleArg(index, CommandError.NOT_A_FLOAT);
  }

  static void requireValid(double longitude, double latitude) {
    if (!GeoHash.isValid(longitude, latitude)) {
      throw CommandError.of(
          "invalid longitude,latitude pair " + echo(longitude) + "," + echo(latitude));
    }
  }

  static double metersPerUnit(Slice unit) {
    if (unit.is("M")) {
      return 1;
    } else if (unit.is("KM")) {
      return 1000;
    } else if (unit.is("FT")) {
      return 0.3048;
    } else if (unit.is("MI")) {
      return 1609.34;
    }
    throw CommandError.of("unsupported unit provided. please use M, KM, FT, MI");
  }

  /** Four decimals, as a string in both protocols. */
  void distance(Reply reply, double distance) {
    long scaled = (long) Math.rint(distance * DISTANCE_SCALE);
    int end =
        Doubles.writeFixed(
            scaled / DISTANCE_SCALE, scaled % DISTANCE_SCALE, DISTANCE_SCALE, digits, 0);
    reply.bulk(text.set(digits, 0, end));
  }

  void position(Reply reply, double score) {
    reply.array(2);
    degrees(reply, GeoHash.longitude(score));
    degrees(reply, GeoHash.latitude(score));
  }

  /** Seventeen decimals less the trailing zeros. No cell's middle has bits below 2^-63. */
  private void degrees(Reply reply, double degrees) {
    long whole = (long) Math.abs(degrees);
    long fraction = (long) ((Math.abs(degrees) - whole) * 0x1p63) << 1;
    long decimals = Math.unsignedMultiplyHigh(fraction, COORDINATE_SCALE);
    int rest = Long.compareUnsigned(fraction * COORDINATE_SCALE, Long.MIN_VALUE);
    decimals += rest > 0 ? 1 : rest == 0 ? decimals & 1 : 0;
    digits[0] = '-';
    int end = Doubles.writeFixed(whole, decimals, COORDINATE_SCALE, digits, degrees < 0 ? 1 : 0);
    while (digits[end - 1] == '0') {
      end--;
    }
    reply.decimal(text.set(digits, 0, digits[end - 1] == '.' ? end - 1 : end));
  }

  private static String echo(double degrees) {
    return Double.isInfinite(degrees)
        ? Doubles.format(degrees)
        : new BigDecimal(degrees).setScale(6, RoundingMode.HALF_EVEN).toPlainString();
  }
}
