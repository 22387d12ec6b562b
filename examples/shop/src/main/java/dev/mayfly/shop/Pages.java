package dev.mayfly.shop;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import dev.mayfly.cache.CacheException;
import dev.mayfly.shop.Database.Product;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.URLDecoder;
import java.net.URLEncoder;
import java.util.Arrays;
import java.util.stream.Collectors;

/** The shop's web pages, on loopback. */
final class Pages implements AutoCloseable {
  private static final int MAX_FORM_BYTES = 1024;
  private static final String PAGE =
      """
      <!doctype html>
      <html lang="en"><meta charset="utf-8"><meta name="viewport" content="width=device-width">
      <title>Shop</title>
      <body style="font: 1rem/1.5 system-ui; max-width: 36rem; margin: 2rem auto; padding: 0 1rem">
      <h1><a href="/">Shop</a></h1>
      %s
      %s
      <hr><p>Database reads so far: %d
      """;

  private final Shop shop;
  private final HttpServer server;

  Pages(Shop shop, int port) throws IOException {
    this.shop = shop;
    server = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), port), 0);
    server.setExecutor(Thread::startVirtualThread);
    server.createContext("/", this::serve);
    server.start();
  }

  String url() {
    return "http://127.0.0.1:" + server.getAddress().getPort();
  }

  @Override
  public void close() {
    server.stop(0);
  }

  private void serve(HttpExchange exchange) throws IOException {
    String[] path = exchange.getRequestURI().getPath().split("/", 3);
    String id = path.length > 2 ? path[2] : "";
    try {
      switch (exchange.getRequestMethod() + " /" + path[1]) {
        case "GET /" -> show(exchange, 200, catalog());
        case "GET /product" -> showProduct(exchange, id);
        case "POST /buy" -> {
          shop.buy(id);
          redirect(exchange, "/product/" + URLEncoder.encode(id, UTF_8));
        }
        case "POST /sign-in" -> signIn(exchange);
        case "POST /sign-out" -> {
          shop.signOut(token(exchange));
          redirect(exchange, "/");
        }
        default -> show(exchange, 404, "<p>There is no such page.");
      }
    } catch (CacheException down) {
      show(exchange, 503, "<p>" + escape(String.valueOf(down.getMessage())));
    } finally {
      exchange.close();
    }
  }

  private String catalog() {
    return shop.catalog().stream()
        .map(
            product ->
                "<li><a href='/product/%s'>%s</a>"
                    .formatted(escape(product.id()), escape(product.name())))
        .collect(Collectors.joining("", "<ul>", "</ul>"));
  }

  private void showProduct(HttpExchange exchange, String id) throws IOException {
    Product product = shop.product(id);
    if (product == null) {
      show(exchange, 404, "<p>There is no such product.");
      return;
    }
    int stock = shop.stock(id);
    String body =
        """
        <h2>%s</h2><p>%s<p>€%.2f, %d in stock
        <form method="post" action="/buy/%s"><button %s>Buy one</button></form>
        """
            .formatted(
                escape(product.name()),
                escape(product.description()),
                product.cents() / 100.0,
                stock,
                escape(id),
                stock == 0 ? "disabled" : "");
    show(exchange, 200, body);
  }

  private void signIn(HttpExchange exchange) throws IOException {
    String form = new String(exchange.getRequestBody().readNBytes(MAX_FORM_BYTES), UTF_8);
    if (!form.matches("name=([^%&]|%\\p{XDigit}{2}){1,500}")) {
      show(exchange, 400, "<p>Give a name of up to 40 letters.");
      return;
    }
    String token = shop.signIn(URLDecoder.decode(form.substring("name=".length()), UTF_8));
    exchange
        .getResponseHeaders()
        .add("Set-Cookie", "login=" + token + "; HttpOnly; SameSite=Strict");
    redirect(exchange, "/");
  }

  private void show(HttpExchange exchange, int status, String body) throws IOException {
    String visitor = shop.visitor(token(exchange));
    String login =
        visitor == null
            ? "<form method=post action=/sign-in><label>Name <input name=name required"
                + " maxlength=40></label> <button>Sign in</button></form>"
            : "<form method=post action=/sign-out>Hello, "
                + escape(visitor)
                + " <button>Sign out</button></form>";
    byte[] page = PAGE.formatted(login, body, shop.databaseReads()).getBytes(UTF_8);
    exchange.getResponseHeaders().add("Content-Type", "text/html; charset=utf-8");
    exchange.sendResponseHeaders(status, page.length);
    exchange.getResponseBody().write(page);
  }

  private static void redirect(HttpExchange exchange, String path) throws IOException {
    exchange.getResponseHeaders().add("Location", path);
    exchange.sendResponseHeaders(303, -1);
  }

  private static String token(HttpExchange exchange) {
    String cookies = requireNonNullElse(exchange.getRequestHeaders().getFirst("Cookie"), "");
    return Arrays.stream(cookies.split("; *", -1))
        .filter(cookie -> cookie.startsWith("login="))
        .map(cookie -> cookie.substring("login=".length()))
        .findFirst()
        .orElse("");
  }

  private static String escape(String text) {
    return text.replace("&", "&amp;")
        .replace("<", "&lt;")
        .replace("'", "&#39;")
        .replace("\"", "&quot;");
  }
}
