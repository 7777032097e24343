package com.google.android.gms.tasks

import android.app.Activity
import java.util.concurrent.Executor
import java.util.concurrent.TimeUnit

abstract class Task<T> {
    val exception: Exception?
    val isCanceled: Boolean
    val isComplete: Boolean
    val isSuccessful: Boolean
    val result: T
    fun getResult(): T
    fun <X : Throwable> getResult(exceptionType: Class<X>): T
    fun addOnCanceledListener(listener: OnCanceledListener): Task<T>
    fun addOnCompleteListener(listener: OnCompleteListener<T>): Task<T>
    fun addOnCompleteListener(activity: Activity, listener: OnCompleteListener<T>): Task<T>
    fun addOnCompleteListener(executor: Executor, listener: OnCompleteListener<T>): Task<T>
    fun addOnFailureListener(listener: OnFailureListener): Task<T>
    fun addOnFailureListener(activity: Activity, listener: OnFailureListener): Task<T>
    fun addOnFailureListener(executor: Executor, listener: OnFailureListener): Task<T>
    fun addOnSuccessListener(listener: OnSuccessListener<in T>): Task<T>
    fun addOnSuccessListener(activity: Activity, listener: OnSuccessListener<in T>): Task<T>
    fun addOnSuccessListener(executor: Executor, listener: OnSuccessListener<in T>): Task<T>
    fun <R> continueWith(continuation: Continuation<T, R>): Task<R>
    fun <R> continueWithTask(continuation: Continuation<T, Task<R>>): Task<R>
    fun <R> onSuccessTask(continuation: SuccessContinuation<T, R>): Task<R>
}

object Tasks {
    fun <T> await(task: Task<T>): T
    fun <T> await(task: Task<T>, timeout: Long, unit: TimeUnit): T
    fun <T> forCanceled(): Task<T>
    fun <T> forException(e: Exception): Task<T>
    fun <T> forResult(result: T): Task<T>
    fun whenAll(tasks: Collection<Task<*>>): Task<Void>
    fun whenAll(vararg tasks: Task<*>): Task<Void>
}

class TaskCompletionSource<T>(cancellationToken: CancellationToken = TODO()) {
    val task: Task<T>
    fun setException(e: Exception): Unit
    fun setResult(result: T?): Unit
    fun trySetException(e: Exception): Boolean
    fun trySetResult(result: T?): Boolean
}

abstract class CancellationToken {
    val isCancellationRequested: Boolean
}

class CancellationTokenSource {
    val token: CancellationToken
    fun cancel(): Unit
}

fun interface Continuation<T, R> {
    fun then(task: Task<T>): R
}

fun interface SuccessContinuation<T, R> {
    fun then(result: T): Task<R>
}

fun interface OnCanceledListener {
    fun onCanceled(): Unit
}

fun interface OnCompleteListener<T> {
    fun onComplete(task: Task<T>): Unit
}

fun interface OnFailureListener {
    fun onFailure(e: Exception): Unit
}

fun interface OnSuccessListener<T> {
    fun onSuccess(result: T): Unit
}
