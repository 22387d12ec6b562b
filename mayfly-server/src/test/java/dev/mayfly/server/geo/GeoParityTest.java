package dev.mayfly.server.geo;

import static org.assertj.core.api.Assertions.assertThat;

import dev.mayfly.server.Parity;
import dev.mayfly.server.TestServer;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;

public class GeoParityTest {
  @AutoClose private static final Parity PARITY = new Parity();

  public static final String PLACES =
      """
        GEOADD {g|g|text} {|||NX|XX|CH|NX XX|GT} {13.36|15.087|0|-7.5|181|x|inf} {38.11|37.5|0|86} {p|q|r} {||14 37 s|1}
        {GEOPOS|GEOHASH} {g|none|text} {|p|q x s}
        GEODIST {g|g|none|text} {p|q} {p|r|s|x} {|m|KM|ft|mi|yd|m m}
        {GEORADIUS|GEORADIUS_RO} {g|g|none} 15 {37|37|99} {200|2000|-1|x} {km|km|yd} {|WITHDIST|WITHHASH WITHCOORD} {ASC|DESC|ASC COUNT 2|COUNT 1|COUNT 0|ANY} {||STORE out|STOREDIST}
        {GEORADIUSBYMEMBER|GEORADIUSBYMEMBER_RO} {g|g|none|text} {p|q|x} {0|300|x} mi {ASC|DESC WITHDIST|STORE out|STOREDIST out}
        {GEOSEARCH|GEOSEARCHSTORE out} {g|g|none} {FROMMEMBER p|FROMLONLAT 14 38|FROMMEMBER p FROMLONLAT 1 1|} {BYRADIUS 200 km|BYBOX 400 200 km|BYBOX 1 -1 m|BYBOX x 1 m|BYBOX 1 x m|BYBOX 1 1 m BYRADIUS 1 m|} ASC {|WITHDIST|STOREDIST|STORE out}
        {GEOSEARCH|GEOSEARCHSTORE out} g BYPOLYGON {3|3|2|4|x} 10 30 20 35 14 {45|95} {ASC|ASC WITHDIST|FROMMEMBER p|BYRADIUS 1 m}
        {SET text x|ZRANGE g 0 -1 WITHSCORES|ZRANGE out 0 -1|ZREM g p}
        """;

  @Test
  void optionsAndErrors() {
    PARITY.checkRandom(1, 2000, PLACES);
  }

  @Test
  void searchesGiveTheSamePlacesInTheSameOrder() {
    Random random = new Random(2);
    List<String> lines = new ArrayList<>();
    for (int i = 0; i < 1000; i++) {
      lines.add("GEOADD g " + point(random) + " p" + i);
    }
    for (int i = 0; i < 100; i++) {
      String from = "GEOSEARCH g FROMLONLAT " + point(random);
      String options = List.of("", " COUNT 5 ANY", " DESC COUNT 7", " ASC").get(i % 4);
      lines.add(from + " BYRADIUS " + random.nextInt(300) + " km WITHDIST WITHCOORD" + options);
      lines.add(
          from + " BYBOX " + random.nextInt(400) + " " + random.nextInt(400) + " km" + options);
      lines.add(
          "GEOSEARCH g BYPOLYGON 3 %s %s %s WITHDIST%s"
              .formatted(point(random), point(random), point(random), options));
      lines.add("GEOHASH g p" + i);
    }
    PARITY.check(lines);
  }

  @Test
  void aSecondDestinationIsRefusedSinceItIsNotLocked() {
    try (TestServer server = new TestServer()) {
      server.run("GEOADD g 1 1 p");
      assertThat(server.run("GEORADIUS g 1 1 5 km STORE a STORE b")).isEqualTo("-ERR syntax error");
    }
  }

  private static String point(Random random) {
    return random.nextDouble(-4, 6) + " " + random.nextDouble(45, 55);
  }
}
