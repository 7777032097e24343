package com.jakewharton.rxrelay3

import io.reactivex.rxjava3.core.Observable
import io.reactivex.rxjava3.functions.Consumer

abstract class Relay<T> : Observable<T>, Consumer<T> {
    override fun accept(value: T): Unit
    fun hasObservers(): Boolean
    fun toSerialized(): Relay<T>
}

class BehaviorRelay<T> : Relay<T> {
    val value: T?
    fun hasValue(): Boolean

    companion object {
        fun <T> create(): BehaviorRelay<T>
        fun <T> createDefault(defaultValue: T): BehaviorRelay<T>
    }
}

class PublishRelay<T> : Relay<T> {
    companion object {
        fun <T> create(): PublishRelay<T>
    }
}
