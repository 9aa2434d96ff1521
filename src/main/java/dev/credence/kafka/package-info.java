/** The Serdes of Credence's topics. */
package dev.credence.kafka;
