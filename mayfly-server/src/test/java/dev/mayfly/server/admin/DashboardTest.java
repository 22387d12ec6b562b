package dev.mayfly.server.admin;

import static com.microsoft.playwright.assertions.PlaywrightAssertions.assertThat;
import static org.assertj.core.api.Assertions.assertThat;

import com.microsoft.playwright.Browser;
import com.microsoft.playwright.Page;
import com.microsoft.playwright.assertions.PlaywrightAssertions;
import com.microsoft.playwright.options.ColorScheme;
import dev.mayfly.server.TestServer;
import dev.mayfly.server.client.RespClient;
import dev.mayfly.server.doctor.Keys;
import dev.mayfly.testkit.ServerProcess;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;

/** One visit in a real browser, since starting one takes seconds. */
class DashboardTest {
  private final int port = ServerProcess.freePort();
  private final String origin = "http://127.0.0.1:" + port + "/";
  private final List<String> complaints = new ArrayList<>();

  @AutoClose final Chromium chromium = Chromium.launch();

  @AutoClose
  final TestServer server =
      new TestServer(
          "--admin-port",
          "" + port,
          "--requirepass",
          "pw",
          "--maxmemory",
          "16mb",
          "--maxmemory-policy",
          "allkeys-lru");

  private final RespClient client = server.connect();
  private Page page;

  @Test
  void showsWhatTheServerDoes() {
    client.text("AUTH", "pw");
    Keys.healthy(client, "product:", 2000);
    Keys.expiring(client, "price:", 3000, _ -> 615_000);
    Keys.immortal(client, Keys.HOSTILE, 200);
    open();

    showsTheDoctorsReportAsText();
    chartsFollowALoad();
    fitsANarrowDarkScreen();
    assertThat(complaints).isEmpty();

    server.close();
    assertThat(page.locator("#status")).hasText("The server does not answer");
  }

  private void open() {
    PlaywrightAssertions.setDefaultAssertionTimeout(30_000);
    page =
        chromium
            .browser()
            .newPage(new Browser.NewPageOptions().setHttpCredentials("default", "pw"));
    page.onPageError(complaints::add);
    page.onConsoleMessage(message -> complaints.add(message.text()));
    page.onRequest(
        request -> {
          if (!request.url().startsWith(origin)) {
            complaints.add("fetched " + request.url());
          }
        });
    page.navigate(origin);
    assertThat(page.locator("#status")).hasText("Live");
  }

  private void showsTheDoctorsReportAsText() {
    assertThat(page.locator("#findings h3"))
        .hasText(new String[] {"Many keys are due at once", "Keys that never expire"});
    assertThat(page.locator("#prefixes td:first-child").allTextContents())
        .contains(Keys.HOSTILE_AS_TEXT);
    assertThat(page.locator("#findings pre").last()).containsText("rule \"<img src=x");
    assertThat(page.locator("main img")).hasCount(0);
    assertThat(plotted("forecast").get(20).doubleValue()).isBetween(3000.0, 3100.0);
  }

  private void chartsFollowALoad() {
    assertThat(page.locator("#hit-ratio .readout")).containsText("no reads");
    double emptier = peak("memory");
    client.list("MGET", "product:1", "product:2", "product:3", "missing");
    server.advance(620_000);
    for (int i = 0; i < 200; i++) {
      client.text("SET", "page:" + i, new byte[100_000]);
    }
    page.waitForCondition(() -> peak("evictions") > 0 && peak("memory") > emptier + 10_000_000);
    assertThat(peak("hitRatio")).isEqualTo(0.75);
    assertThat(peak("expiries")).isPositive();
    assertThat(peak("commands")).isPositive();
    assertThat(page.locator("#memory .readout")).containsText("of 16 MB");
  }

  private void fitsANarrowDarkScreen() {
    String background = "getComputedStyle(document.body).backgroundColor";
    Object light = page.evaluate(background);
    page.emulateMedia(new Page.EmulateMediaOptions().setColorScheme(ColorScheme.DARK));
    assertThat(page.evaluate(background)).isNotEqualTo(light);
    page.setViewportSize(340, 700);
    page.waitForCondition(
        () -> (Integer) page.evaluate("document.documentElement.scrollWidth") <= 340);
  }

  private double peak(String chart) {
    return plotted(chart).stream().mapToDouble(Number::doubleValue).max().orElse(0);
  }

  private List<Number> plotted(String chart) {
    String script =
        "async (name) => (await import('./page.js')).charts[name].plot.data[1].map(Number)";
    return ((List<?>) page.evaluate(script, chart)).stream().map(Number.class::cast).toList();
  }
}
