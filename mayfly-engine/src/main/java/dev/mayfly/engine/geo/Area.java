package dev.mayfly.engine.geo;

/** A part of the earth to search, with the center that distances are measured from. */
public interface Area {
  /** What {@link #metersTo} gives for a place that is not in the area. */
  double OUTSIDE = -1;

  /**
   * A center, a rough distance from it to the far edge, and coordinates that enclose the area.
   * Longitudes run past 180 degrees rather than wrap.
   */
  record Extent(
      double longitude,
      double latitude,
      double reachMeters,
      double west,
      double east,
      double south,
      double north) {

    static Extent around(
        double longitude, double latitude, double halfWidth, double halfHeight, double reach) {
      double along = Earth.degrees(halfHeight / Earth.RADIUS_METERS);
      double narrowest = Earth.narrowing(Math.min(90, Math.abs(latitude) + along));
      double arc = halfWidth / Earth.RADIUS_METERS / 2;
      double sine = arc >= Math.PI / 2 ? 1 : Math.min(1, Math.sin(arc) / narrowest);
      double across = Earth.degrees(2 * Math.asin(sine));
      return new Extent(
          longitude,
          latitude,
          reach,
          longitude - across,
          longitude + across,
          latitude - along,
          latitude + along);
    }
  }

  Extent extent();

  /** The distance from the center to a place, or {@link #OUTSIDE}. */
  double metersTo(double longitude, double latitude);

  static Area circle(double longitude, double latitude, double radiusMeters) {
    return new Circle(
        Extent.around(longitude, latitude, radiusMeters, radiusMeters, radiusMeters),
        Earth.narrowing(latitude));
  }

  static Area box(double longitude, double latitude, double widthMeters, double heightMeters) {
    double across = widthMeters / 2;
    double along = heightMeters / 2;
    return new Box(
        Extent.around(longitude, latitude, across, along, Math.hypot(across, along)),
        across,
        along);
  }

  /** The edges are straight in degrees, and do not cross the date line. */
  static Area polygon(double[] longitudes, double[] latitudes) {
    return new Polygon(longitudes, latitudes);
  }

  /** All within {@code reachMeters} of the center. */
  record Circle(Extent extent, double narrowing) implements Area {
    @Override
    public double metersTo(double longitude, double latitude) {
      double meters =
          Earth.meters(extent.longitude, extent.latitude, narrowing, longitude, latitude);
      return meters <= extent.reachMeters ? meters : OUTSIDE;
    }
  }

  /** The width is measured at the latitude of each place. */
  record Box(Extent extent, double halfWidthMeters, double halfHeightMeters) implements Area {
    @Override
    public double metersTo(double longitude, double latitude) {
      boolean inside =
          Earth.metersBetweenLatitudes(latitude, extent.latitude) <= halfHeightMeters
              && Earth.meters(longitude, latitude, extent.longitude, latitude) <= halfWidthMeters;
      return inside
          ? Earth.meters(extent.longitude, extent.latitude, longitude, latitude)
          : OUTSIDE;
    }
  }
}
