package dev.mayfly.bench;

import dev.mayfly.testkit.ServerProcess;
import java.io.IOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;

/**
 * What it costs to look at a server of 10 million keys: with the doctor, and with the dashboard.
 */
final class Observing {
  private static final int KEYS = 10_000_000;
  private static final Load FILL =
      new Load("SET key:{n} {v32} EX 3600", KEYS, 2000, 1).with("--sequential");
  private static final Load GETS = new Load("GET key:{n}", KEYS, 64, 50);
  private static final int WARM_UP_SECONDS = 2;
  private static final int SECONDS_EACH_WAY = 12;

  /** As page.js asks. It takes a reading each second. */
  private static final int SECONDS_BETWEEN_CHECKUPS = 3;

  private static final int DOCTOR_FAILED = 2;

  static final Suite SUITE =
      Suite.ofMayfly("observing", new Suite.Row("doctor-and-page", Observing::measure));

  private final Trial trial;
  private final HttpClient browser;
  private final int adminPort;

  private Observing(Trial trial, HttpClient browser, int adminPort) {
    this.trial = trial;
    this.browser = browser;
    this.adminPort = adminPort;
  }

  private static List<Figure> measure(Contender contender) throws IOException {
    int adminPort = ServerProcess.freePort();
    try (Trial trial = new Trial(contender, "--admin-port", Integer.toString(adminPort));
        HttpClient browser = HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build()) {
      FILL.send(trial, KEYS);
      List<Figure> figures = new ArrayList<>();
      figures.add(Figure.cost("doctor on 10M keys, seconds", doctorSeconds(contender, trial)));
      figures.addAll(new Observing(trial, browser, adminPort).pageCost());
      return figures;
    }
  }

  /** From the start of its process to the end. */
  private static double doctorSeconds(Contender contender, Trial trial) throws IOException {
    long startNanos = System.nanoTime();
    List<String> command =
        List.of(contender.program().toString(), "doctor", "127.0.0.1:" + trial.port());
    Process doctor = new ProcessBuilder(Cores.forLoad(command)).redirectErrorStream(true).start();
    String report = doctor.inputReader().readAllAsString();
    if (doctor.onExit().join().exitValue() == DOCTOR_FAILED || !report.contains("key:")) {
      throw new IOException("The doctor failed: " + report);
    }
    return (System.nanoTime() - startNanos) / 1e9;
  }

  /**
   * The page is open in every other second. The rates are summed, since a median would leave out
   * the few seconds in which its sample of keys is renewed. That falls due while it is shut too, so
   * it is charged for more samples than its open time would bring.
   */
  private List<Figure> pageCost() throws IOException {
    for (int second = 0; second < WARM_UP_SECONDS; second++) {
      rateWithPage(second);
    }
    double shut = 0;
    double open = 0;
    Duration before = trial.threadTime("mayfly-admin");
    for (int second = 0; second < SECONDS_EACH_WAY; second++) {
      shut += GETS.runFor(trial, 1);
      open += rateWithPage(second);
    }
    double adminSeconds = trial.threadTime("mayfly-admin").minus(before).toNanos() / 1e9;
    return List.of(
        Figure.gain(
            "get-p64 with the page shut, thousands a second", shut / SECONDS_EACH_WAY / 1000),
        Figure.gain("get-p64 with the page open, percent of that", 100 * open / shut),
        Figure.cost(
            "the page's threads, percent of a core", 100 * adminSeconds / SECONDS_EACH_WAY));
  }

  private double rateWithPage(int second) throws IOException {
    List<CompletableFuture<HttpResponse<String>>> answers = new ArrayList<>(List.of(ask("live")));
    if (second % SECONDS_BETWEEN_CHECKUPS == 0) {
      answers.add(ask("doctor"));
    }
    double rate = GETS.runFor(trial, 1);
    for (var answer : answers) {
      if (answer.join().statusCode() != 200) {
        throw new IOException("The admin port answered: " + answer.join().body());
      }
    }
    return rate;
  }

  /** Waits a moment first, so that the request arrives under the load. */
  private CompletableFuture<HttpResponse<String>> ask(String what) {
    var request =
        HttpRequest.newBuilder(URI.create("http://127.0.0.1:" + adminPort + "/api/" + what))
            .build();
    return CompletableFuture.supplyAsync(
            () -> request, CompletableFuture.delayedExecutor(200, TimeUnit.MILLISECONDS))
        .thenCompose(due -> browser.sendAsync(due, HttpResponse.BodyHandlers.ofString()));
  }
}
