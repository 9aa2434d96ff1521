package dev.credence.message;

/**
 * Something that Credence is told or asked. The constructors throw {@link BadInput} for a value
 * that is past a {@linkplain Limits limit} or contradicts itself.
 */
public sealed interface Event permits Observation, Retraction, Reward, Forget, ArmChange, Request {}
