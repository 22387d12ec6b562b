package trial;

import static org.junit.jupiter.api.Assertions.assertEquals;

import dev.mayfly.Mayfly;
import dev.mayfly.junit.MayflyExtension;
import dev.mayfly.junit.TestClock;
import java.time.Duration;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.springframework.boot.SpringApplication;
import org.springframework.boot.autoconfigure.EnableAutoConfiguration;
import org.springframework.cache.annotation.Cacheable;
import org.springframework.cache.annotation.EnableCaching;

@ExtendWith(MayflyExtension.class)
class PricesTest {
  @EnableAutoConfiguration
  @EnableCaching
  static class Prices {
    private int lookUps;

    @Cacheable("prices")
    public int of(String product) {
      return ++lookUps;
    }
  }

  @Test
  void aPriceIsKeptForFiveMinutes(Mayfly mayfly, TestClock clock) {
    String[] settings = {
      "--mayfly.cache.uri=" + mayfly.uri(),
      "--mayfly.cache.caches.prices.ttl=5m",
      "--mayfly.cache.timeout=30s"
    };
    try (var application = SpringApplication.run(Prices.class, settings)) {
      Prices prices = application.getBean(Prices.class);
      assertEquals(1, prices.of("tea"));
      assertEquals(1, prices.of("tea"));
      clock.advance(Duration.ofMinutes(6));
      assertEquals(2, prices.of("tea"));
    }
  }
}
