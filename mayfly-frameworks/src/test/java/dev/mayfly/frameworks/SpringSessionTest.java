package dev.mayfly.frameworks;

import static java.util.concurrent.TimeUnit.SECONDS;
import static org.assertj.core.api.Assertions.assertThat;

import dev.mayfly.Mayfly;
import java.time.Instant;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.atomic.AtomicReference;
import org.junit.jupiter.api.Test;
import org.springframework.context.annotation.AnnotationConfigApplicationContext;
import org.springframework.context.annotation.Configuration;
import org.springframework.data.redis.connection.lettuce.LettuceConnectionFactory;
import org.springframework.session.FindByIndexNameSessionRepository;
import org.springframework.session.data.redis.RedisIndexedSessionRepository;
import org.springframework.session.data.redis.config.annotation.web.http.EnableRedisIndexedHttpSession;
import org.springframework.session.events.AbstractSessionEvent;
import org.springframework.session.events.SessionCreatedEvent;
import org.springframework.session.events.SessionExpiredEvent;

class SpringSessionTest {
  @Configuration(proxyBeanMethods = false)
  @EnableRedisIndexedHttpSession
  static class Sessions {}

  private final AtomicReference<Instant> now = new AtomicReference<>(Instant.now());
  private final BlockingQueue<AbstractSessionEvent> events = new LinkedBlockingQueue<>();

  @Test
  void aSessionIsStoredFoundAndAnnouncedWhenItExpires() throws InterruptedException {
    try (Mayfly mayfly = Mayfly.builder().clock(now::get).start();
        AnnotationConfigApplicationContext spring = start(mayfly.port())) {
      RedisIndexedSessionRepository repository =
          spring.getBean(RedisIndexedSessionRepository.class);
      var session = repository.createSession();
      session.setAttribute(FindByIndexNameSessionRepository.PRINCIPAL_NAME_INDEX_NAME, "user-1");
      session.setAttribute("cart", "3 items");
      repository.save(session);
      assertThat(events.poll(30, SECONDS)).isInstanceOf(SessionCreatedEvent.class);
      assertThat(repository.findByPrincipalName("user-1")).containsOnlyKeys(session.getId());

      now.set(Instant.now().plus(session.getMaxInactiveInterval()).plusSeconds(1));
      mayfly.catchUp();
      AbstractSessionEvent expiry = events.poll(30, SECONDS);
      assertThat(expiry).isInstanceOf(SessionExpiredEvent.class);
      assertThat(expiry.getSession().<String>getAttribute("cart")).isEqualTo("3 items");
    }
  }

  private AnnotationConfigApplicationContext start(int port) {
    AnnotationConfigApplicationContext spring = new AnnotationConfigApplicationContext();
    spring.registerBean(
        LettuceConnectionFactory.class, () -> new LettuceConnectionFactory("127.0.0.1", port));
    spring.register(Sessions.class);
    spring.addApplicationListener(
        event -> {
          if (event instanceof AbstractSessionEvent sessionEvent) {
            events.add(sessionEvent);
          }
        });
    spring.refresh();
    return spring;
  }
}
