package dev.mayfly.engine.geo;

/**
 * A place as a score: its column and row on a grid of 2^26 by 2^26 cells, with their bits
 * interleaved. A cell of any coarser grid is then one range of scores.
 */
public final class GeoHash {
  static final int BITS = 26;
  static final double MAX_LONGITUDE = 180;

  /** Where the Web Mercator map ends. */
  static final double MAX_LATITUDE = 85.05112878;

  private static final long ROW_BITS = 0x5555555555555555L;
  private static final long COLUMN_BITS = ROW_BITS << 1;

  private static final String DIGITS = "0123456789bcdefghjkmnpqrstuvwxyz";
  private static final int DIGIT_BITS = 5;
  private static final int TEXT_DIGITS = 10;

  private GeoHash() {}

  public static boolean isValid(double longitude, double latitude) {
    return Math.abs(longitude) <= MAX_LONGITUDE && Math.abs(latitude) <= MAX_LATITUDE;
  }

  public static long score(double longitude, double latitude) {
    return interleave(line(longitude, MAX_LONGITUDE, BITS), line(latitude, MAX_LATITUDE, BITS));
  }

  public static double longitude(double score) {
    return middle(column(score), MAX_LONGITUDE);
  }

  public static double latitude(double score) {
    return middle(row(score), MAX_LATITUDE);
  }

  /** The standard geohash, whose latitudes reach the poles. Its eleventh digit is always 0. */
  public static String text(double score) {
    long bits =
        interleave(line(longitude(score), MAX_LONGITUDE, BITS), line(latitude(score), 90, BITS));
    StringBuilder text = new StringBuilder();
    for (int digit = 1; digit <= TEXT_DIGITS; digit++) {
      int value = (int) (bits >>> (2 * BITS - digit * DIGIT_BITS)) & (DIGITS.length() - 1);
      text.append(DIGITS.charAt(value));
    }
    return text.append('0').toString();
  }

  static long column(double score) {
    return Long.compress((long) score, COLUMN_BITS);
  }

  static long row(double score) {
    return Long.compress((long) score, ROW_BITS);
  }

  static long interleave(long column, long row) {
    return Long.expand(column, COLUMN_BITS) | Long.expand(row, ROW_BITS);
  }

  /** The column or row of a coordinate on a grid of 2^{@code bits} lines. */
  static long line(double degrees, double limit, int bits) {
    return (long) ((degrees + limit) / (2 * limit) * (1L << bits));
  }

  /** The coordinate at which a column or row starts. */
  static double edge(long line, double limit, int bits) {
    return (double) line / (1L << bits) * (2 * limit) - limit;
  }

  private static double middle(long line, double limit) {
    return Math.min(limit, (edge(line, limit, BITS) + edge(line + 1, limit, BITS)) / 2);
  }
}
