package dev.mayfly.engine.geo;

/** Distances on a sphere the size that Valkey and Redis give the earth. Angles are in degrees. */
public final class Earth {
  static final double RADIUS_METERS = 6372797.560856;

  private static final double RADIANS_PER_DEGREE = Math.PI / 180;

  private Earth() {}

  /** The haversine formula. */
  public static double meters(
      double longitude, double latitude, double otherLongitude, double otherLatitude) {
    double across = Math.sin((radians(otherLongitude) - radians(longitude)) / 2);
    if (across == 0) {
      return metersBetweenLatitudes(latitude, otherLatitude);
    }
    double along = Math.sin((radians(otherLatitude) - radians(latitude)) / 2);
    double narrowing = Math.cos(radians(latitude)) * Math.cos(radians(otherLatitude));
    double haversine = Math.min(1, along * along + narrowing * across * across);
    return 2 * RADIUS_METERS * Math.asin(Math.sqrt(haversine));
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
