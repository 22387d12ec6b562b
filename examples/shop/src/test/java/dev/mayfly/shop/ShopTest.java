package dev.mayfly.shop;

import static java.time.Duration.ofMinutes;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;

import dev.mayfly.Mayfly;
import dev.mayfly.cache.CacheService;
import dev.mayfly.junit.MayflyExtension;
import dev.mayfly.junit.TestClock;
import java.net.CookieManager;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.time.Duration;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;

@ExtendWith(MayflyExtension.class)
class ShopTest {
  @AutoClose private final CacheService caches;
  private final Database database = new Database();
  private final Shop shop;
  private final TestClock clock;

  ShopTest(Mayfly mayfly, TestClock clock) {
    caches = CacheService.builder(mayfly.uri()).timeout(ofSeconds(30)).connect();
    shop = new Shop(caches, database);
    this.clock = clock;
  }

  @Test
  void productsLastFiveToSixMinutesAndMissingOnesThirtySeconds() {
    assertThat(shop.catalog()).hasSize(3);
    assertThat(shop.product("99")).isNull();
    assertThat(readsAfter(ofSeconds(29), () -> shop.product("99"))).isZero();
    assertThat(readsAfter(ofSeconds(2), () -> shop.product("99"))).isOne();
    assertThat(readsAfter(ofMinutes(4), () -> shop.product("1"))).isZero();
    assertThat(readsAfter(ofMinutes(2), () -> shop.product("1"))).isOne();
  }

  @Test
  void stockIsAtMostFiveSecondsLateAndNeverLateForTheBuyer() {
    assertThat(shop.stock("2")).isEqualTo(3);
    database.takeOne("2");
    assertThat(shop.stock("2")).isEqualTo(3);
    clock.advance(ofSeconds(6));
    assertThat(shop.stock("2")).isEqualTo(2);
    shop.buy("2");
    assertThat(shop.stock("2")).isEqualTo(1);
  }

  @Test
  void aLoginEndsAfterHalfAnIdleHourOrEightHours() {
    String idle = shop.signIn("Ada");
    clock.advance(ofMinutes(31));
    assertThat(shop.visitor(idle)).isNull();

    String active = shop.signIn("Ada");
    for (int minutes = 25; minutes < 8 * 60; minutes += 25) {
      clock.advance(ofMinutes(25));
      assertThat(shop.visitor(active)).isEqualTo("Ada");
    }
    clock.advance(ofMinutes(6));
    assertThat(shop.visitor(active)).isNull();
  }

  @Test
  void aVisitorSignsInBuysAndSignsOut() throws Exception {
    try (Pages pages = new Pages(shop, 0);
        HttpClient browser =
            HttpClient.newBuilder()
                .cookieHandler(new CookieManager())
                .followRedirects(HttpClient.Redirect.NORMAL)
                .build()) {
      assertThat(post(browser, pages.url() + "/sign-in", "name=%3Cb%3EAda"))
          .contains("Hello, &lt;b>Ada", "Teapot");
      assertThat(post(browser, pages.url() + "/buy/2", "")).contains("2 in stock");
      assertThat(post(browser, pages.url() + "/buy/99", "")).contains("no such product");
      assertThat(post(browser, pages.url() + "/sign-out", "")).contains("Sign in");
      assertThat(post(browser, pages.url() + "/sign-in", "name=%")).contains("Give a name");
    }
  }

  private int readsAfter(Duration time, Runnable visit) {
    clock.advance(time);
    int before = database.reads();
    visit.run();
    return database.reads() - before;
  }

  private static String post(HttpClient browser, String url, String form) throws Exception {
    var request =
        HttpRequest.newBuilder(URI.create(url)).POST(HttpRequest.BodyPublishers.ofString(form));
    return browser.send(request.build(), HttpResponse.BodyHandlers.ofString()).body();
  }
}
