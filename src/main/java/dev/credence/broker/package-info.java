/** A real Kafka broker inside this process, so that a JDK is all that a first run needs. */
package dev.credence.broker;
