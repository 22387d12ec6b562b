package dev.mayfly.engine.geo;

import static dev.mayfly.engine.geo.GeoHash.MAX_LATITUDE;
import static dev.mayfly.engine.geo.GeoHash.MAX_LONGITUDE;

import dev.mayfly.engine.geo.Area.Extent;
import dev.mayfly.engine.zset.SortedSet;
import java.util.Arrays;

/**
 * One search of a set, and its hits as ranks in that set.
 *
 * <p>It takes a grid on which the center's cell and its eight neighbours cover the area, and reads
 * them in the order that Valkey does. A crowded cell is quartered again and again, so that the
 * parts outside the area's extent are never read.
 */
public final class GeoSearch {
  /** The center, north, south, east, west, then the corners. */
  private static final int[] COLUMN_STEPS = {0, 0, 0, 1, -1, 1, -1, 1, -1};

  private static final int[] ROW_STEPS = {0, 1, -1, 0, 0, 1, 1, -1, -1};

  private static final double HALF_EQUATOR_METERS = 20037726.37;
  private static final int CROWDED = 96;

  private final SortedSet set;
  private final Area area;
  private final Extent extent;
  private final Window window;
  private final long limit;
  private int[] ranks = new int[32];
  private double[] meters = new double[ranks.length];
  private int count;

  /** Searches until {@code limit} places are found. */
  public GeoSearch(SortedSet set, Area area, long limit) {
    this.set = set;
    this.area = area;
    this.extent = area.extent();
    this.window = Window.around(extent);
    this.limit = limit;
    int bits = likelyBits();
    while (bits > 1 && !neighboursCover(bits)) {
      bits--;
    }
    long last = (1L << bits) - 1;
    long centerColumn = centerColumn(bits);
    long centerRow = centerRow(bits);
    for (int i = 0; i < COLUMN_STEPS.length; i++) {
      if (bits > 1 || (COLUMN_STEPS[i] >= 0 && ROW_STEPS[i] >= 0)) {
        long column = (centerColumn + COLUMN_STEPS[i]) & last;
        long row = (centerRow + ROW_STEPS[i]) & last;
        // A coordinate right on its upper limit lies one line past the grid.
        for (long x = column; x <= column + (column == last ? 1 : 0); x++) {
          for (long y = row; y <= row + (row == last ? 1 : 0); y++) {
            searchCell(x, y, bits);
          }
        }
      }
    }
  }

  public int count() {
    return count;
  }

  public int rank(int hit) {
    return ranks[hit];
  }

  public double meters(int hit) {
    return meters[hit];
  }

  /** Keeps the {@code wanted} nearest or farthest hits, in that order; ties stay as found. */
  public void sort(boolean farthestFirst, long wanted) {
    double[] distances = Arrays.copyOf(meters, count);
    Arrays.sort(distances);
    int kept = (int) Math.min(wanted, count);
    // Sorting a distance's place with its hit, as one number, needs no object for each hit.
    long[] order = new long[count];
    int candidates = 0;
    for (int hit = 0; hit < count; hit++) {
      double distance = meters[hit];
      if (farthestFirst ? distance >= distances[count - kept] : distance <= distances[kept - 1]) {
        long place = Arrays.binarySearch(distances, distance);
        order[candidates++] = ((farthestFirst ? -place : place) << Integer.SIZE) | hit;
      }
    }
    Arrays.sort(order, 0, candidates);
    count = kept;
    int[] sortedRanks = new int[count];
    for (int i = 0; i < count; i++) {
      sortedRanks[i] = ranks[(int) order[i]];
      distances[i] = meters[(int) order[i]];
    }
    ranks = sortedRanks;
    meters = distances;
  }

  private int likelyBits() {
    double reaches = HALF_EQUATOR_METERS / extent.reachMeters();
    int bits = Math.min(Math.getExponent(Math.nextDown(reaches)), 2 * GeoHash.BITS);
    double latitude = Math.abs(extent.latitude());
    return Math.clamp(bits - (latitude > 80 ? 2 : latitude > 66 ? 1 : 0), 1, GeoHash.BITS);
  }

  private boolean neighboursCover(int bits) {
    long column = centerColumn(bits);
    long row = centerRow(bits);
    return GeoHash.edge(column - 1, MAX_LONGITUDE, bits) <= extent.west()
        && GeoHash.edge(column + 2, MAX_LONGITUDE, bits) >= extent.east()
        && GeoHash.edge(row - 1, MAX_LATITUDE, bits) <= extent.south()
        && GeoHash.edge(row + 2, MAX_LATITUDE, bits) >= extent.north();
  }

  private long centerColumn(int bits) {
    return Math.min(GeoHash.line(extent.longitude(), MAX_LONGITUDE, bits), (1L << bits) - 1);
  }

  private long centerRow(int bits) {
    return Math.clamp(GeoHash.line(extent.latitude(), MAX_LATITUDE, bits), 0, (1L << bits) - 1);
  }

  private void searchCell(long column, long row, int bits) {
    int finer = GeoHash.BITS - bits;
    if (count >= limit || !window.meets(column << finer, row << finer, (1L << finer) - 1)) {
      return;
    }
    long cell = GeoHash.interleave(column, row);
    int shift = 2 * finer;
    int from = set.countBelow((double) (cell << shift), false);
    int to = set.countBelow((double) ((cell + 1) << shift), false);
    if (to - from > CROWDED && bits < GeoHash.BITS) {
      for (int quarter = 0; quarter < 4; quarter++) {
        searchCell(2 * column + quarter / 2, 2 * row + quarter % 2, bits + 1);
      }
    } else if (from < to) {
      searchRanks(from, to);
    }
  }

  private void searchRanks(int from, int to) {
    set.seek(from);
    for (int rank = from; rank < to && count < limit; rank++, set.step(1)) {
      double score = set.score();
      if (window.meets(GeoHash.column(score), GeoHash.row(score), 0)) {
        consider(rank, area.metersTo(GeoHash.longitude(score), GeoHash.latitude(score)));
      }
    }
  }

  private void consider(int rank, double distance) {
    if (distance == Area.OUTSIDE) {
      return;
    }
    if (count == ranks.length) {
      ranks = Arrays.copyOf(ranks, 2 * count);
      meters = Arrays.copyOf(meters, 2 * count);
    }
    ranks[count] = rank;
    meters[count++] = distance;
  }
}
