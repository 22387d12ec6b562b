package dev.mayfly.engine.geo;

/** Distances on a sphere the size that Valkey and Redis give the earth. Angles are in degrees. */
public final class Earth {
  static final double RADIUS_METERS = 6372797.560856;

  private static final double RADIANS_PER_DEGREE = Math.PI / 180;

  private Earth() {}

  /** The haversine formula. */
  public static double meters(
      double longitude, double latitude, double otherLongitude, double otherLatitude) {
    return meters(longitude, latitude, narrowing(latitude), otherLongitude, otherLatitude);
  }

  /** The same from a place whose {@link #narrowing} is known. */
  static double meters(
      double longitude,
      double latitude,
      double narrowing,
      double otherLongitude,
      double otherLatitude) {
    double across = Math.sin((radians(otherLongitude) - radians(longitude)) / 2);
    if (across == 0) {
      return metersBetweenLatitudes(latitude, otherLatitude);
    }
    double along = Math.sin((radians(otherLatitude) - radians(latitude)) / 2);
    double haversine =
        Math.min(1, along * along + narrowing * narrowing(otherLatitude) * across * across);
    return 2 * RADIUS_METERS * Math.asin(Math.sqrt(haversine));
  }

  /** The length of a parallel, as a share of the equator. */
  static double narrowing(double latitude) {
    return Math.cos(radians(latitude));
  }

  static double metersBetweenLatitudes(double latitude, double otherLatitude) {
    return RADIUS_METERS * Math.abs(radians(otherLatitude) - radians(latitude));
  }

  static double radians(double degrees) {
    return degrees * RADIANS_PER_DEGREE;
  }

  static double degrees(double radians) {
    return radians / RADIANS_PER_DEGREE;
  }
}
