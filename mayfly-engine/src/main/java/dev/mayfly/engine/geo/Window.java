package dev.mayfly.engine.geo;

import static dev.mayfly.engine.geo.GeoHash.BITS;
import static dev.mayfly.engine.geo.GeoHash.MAX_LATITUDE;
import static dev.mayfly.engine.geo.GeoHash.MAX_LONGITUDE;

import dev.mayfly.engine.geo.Area.Extent;

/** The columns and rows of the finest grid that enclose an extent. Columns wrap around. */
record Window(long west, long width, long south, long height) {
  private static final long COLUMN_MASK = (1L << BITS) - 1;

  /** Keeps rounding from cutting off a place on the very edge. */
  private static final int SLACK_LINES = 2;

  static Window around(Extent extent) {
    long west = GeoHash.line(extent.west(), MAX_LONGITUDE, BITS) - SLACK_LINES;
    long east = GeoHash.line(extent.east(), MAX_LONGITUDE, BITS) + SLACK_LINES;
    long south = GeoHash.line(Math.max(-90, extent.south()), MAX_LATITUDE, BITS) - SLACK_LINES;
    long north = GeoHash.line(Math.min(90, extent.north()), MAX_LATITUDE, BITS) + SLACK_LINES;
    return new Window(west, east - west, south, north - south);
  }

  /** Whether it meets the square from a column and a row to {@code more} lines beyond each. */
  boolean meets(long column, long row, long more) {
    long across = (column + more - west) & COLUMN_MASK;
    long along = row + more - south;
    // One sign for three tests leaves the processor one outcome to guess.
    return ((width + more - across) | along | (height + more - along)) >= 0;
  }
}
