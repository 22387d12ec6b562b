package dev.mayfly.engine.geo;

import java.util.Arrays;
import java.util.DoubleSummaryStatistics;

/** An area whose center is the mean of its corners, taken as points in space. */
final class Polygon implements Area {
  private final double[] longitudes;
  private final double[] latitudes;
  private final Extent extent;

  Polygon(double[] longitudes, double[] latitudes) {
    this.longitudes = longitudes;
    this.latitudes = latitudes;
    double x = 0;
    double y = 0;
    double z = 0;
    for (int i = 0; i < longitudes.length; i++) {
      double ring = Math.cos(Earth.radians(latitudes[i]));
      x += ring * Math.cos(Earth.radians(longitudes[i]));
      y += ring * Math.sin(Earth.radians(longitudes[i]));
      z += Math.sin(Earth.radians(latitudes[i]));
    }
    extent =
        extentFrom(Earth.degrees(Math.atan2(y, x)), Earth.degrees(Math.atan2(z, Math.hypot(x, y))));
  }

  @Override
  public Extent extent() {
    return extent;
  }

  /** A place is inside if a line due east from it crosses an odd number of edges. */
  @Override
  public double metersTo(double longitude, double latitude) {
    boolean inside = false;
    for (int from = longitudes.length - 1, to = 0; to < longitudes.length; from = to++) {
      if ((latitudes[from] > latitude) != (latitudes[to] > latitude)) {
        double share = (latitude - latitudes[to]) / (latitudes[from] - latitudes[to]);
        inside ^= longitude < longitudes[to] + share * (longitudes[from] - longitudes[to]);
      }
    }
    return inside
        ? Earth.meters(extent.longitude(), extent.latitude(), longitude, latitude)
        : OUTSIDE;
  }

  private Extent extentFrom(double longitude, double latitude) {
    DoubleSummaryStatistics across = Arrays.stream(longitudes).summaryStatistics();
    DoubleSummaryStatistics along = Arrays.stream(latitudes).summaryStatistics();
    double reach = 0;
    for (double side : new double[] {across.getMin(), across.getMax()}) {
      reach = Math.max(reach, Earth.meters(longitude, latitude, side, along.getMin()));
      reach = Math.max(reach, Earth.meters(longitude, latitude, side, along.getMax()));
    }
    return new Extent(
        longitude,
        latitude,
        reach,
        across.getMin(),
        across.getMax(),
        along.getMin(),
        along.getMax());
  }
}
