package dev.mayfly.engine.geo;

import static org.assertj.core.api.Assertions.assertThat;

import dev.mayfly.engine.TestStore;
import dev.mayfly.engine.bytes.Slice;
import dev.mayfly.engine.zset.SortedSet;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class GeoSearchTest {
  private final Random random = new Random(7);

  @ParameterizedTest(name = "within {2} degrees of {0}, {1}")
  @CsvSource({"0, 0, 200", "13, 38, 0.01", "180, 10, 3", "-179, -84, 8", "20, 85, 30"})
  void findsWhatLookingAtEveryPlaceFinds(double longitude, double latitude, double spread) {
    try (TestStore store = new TestStore(1)) {
      SortedSet set = new SortedSet().open(store.write("places"));
      for (int i = 0; i < 2000; i++) {
        long score =
            GeoHash.score(longitudeNear(longitude, spread), latitudeNear(latitude, spread));
        set.insert(Slice.of("p" + i), (double) score);
      }
      int found = 0;
      for (int round = 0; round < 150; round++) {
        Area area = randomArea(round % 3, longitude, latitude, spread);
        List<Double> expected = new ArrayList<>();
        set.forEach(
            (_, score) ->
                expected.add(area.metersTo(GeoHash.longitude(score), GeoHash.latitude(score))));
        GeoSearch search = new GeoSearch(set, area, Long.MAX_VALUE);
        search.sort(false, Long.MAX_VALUE);
        assertThat(IntStream.range(0, search.count()).mapToObj(search::meters).toList())
            .isEqualTo(expected.stream().filter(meters -> meters >= 0).sorted().toList());
        found += search.count();
      }
      assertThat(found).isGreaterThan(5000);
    }
  }

  private Area randomArea(int shape, double longitude, double latitude, double spread) {
    double[] x = IntStream.range(0, 5).mapToDouble(_ -> longitudeNear(longitude, spread)).toArray();
    double[] y = IntStream.range(0, 5).mapToDouble(_ -> latitudeNear(latitude, spread)).toArray();
    double meters = spread * 200_000 * Math.pow(random.nextDouble(), 3);
    return switch (shape) {
      case 0 -> Area.circle(x[0], y[0], meters);
      case 1 -> Area.box(x[0], y[0], meters * random.nextDouble(4), meters);
      default -> Area.polygon(x, y);
    };
  }

  private double longitudeNear(double longitude, double spread) {
    double near = longitude + random.nextDouble(-spread, spread);
    return random.nextInt(10) == 0 ? Math.clamp(near, -180, 180) : Math.IEEEremainder(near, 360);
  }

  private double latitudeNear(double latitude, double spread) {
    double near = latitude + random.nextDouble(-spread, spread) / 2;
    return Math.clamp(near, -GeoHash.MAX_LATITUDE, GeoHash.MAX_LATITUDE);
  }
}
