package com.jakewharton.rxrelay2

import io.reactivex.Observable
import io.reactivex.functions.Consumer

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
