package androidx.work

import android.app.Notification
import android.app.PendingIntent
import android.content.Context
import android.net.NetworkRequest
import androidx.annotation.MainThread
import androidx.annotation.WorkerThread
import androidx.lifecycle.LiveData
import com.google.common.util.concurrent.ListenableFuture
import java.time.Duration
import java.util.UUID
import java.util.concurrent.Executor
import java.util.concurrent.TimeUnit
import kotlinx.coroutines.CoroutineDispatcher
import kotlinx.coroutines.flow.Flow

abstract class ListenableWorker(appContext: Context, workerParams: WorkerParameters) {
    val applicationContext: Context
    val id: UUID
    val inputData: Data
    val isStopped: Boolean
    val runAttemptCount: Int
    val stopReason: Int
    val tags: Set<String>
    open fun onStopped(): Unit
    fun setForegroundAsync(foregroundInfo: ForegroundInfo): ListenableFuture<Void>
    open fun setProgressAsync(data: Data): ListenableFuture<Void>
    @MainThread abstract fun startWork(): ListenableFuture<Result>

    abstract class Result {
        companion object {
            fun failure(outputData: Data = TODO()): Result
            fun retry(): Result
            fun success(outputData: Data = TODO()): Result
        }
    }
}

abstract class Worker(context: Context, workerParams: WorkerParameters) : ListenableWorker {
    @WorkerThread abstract fun doWork(): ListenableWorker.Result
    @WorkerThread open fun getForegroundInfo(): ForegroundInfo
}

abstract class CoroutineWorker(appContext: Context, params: WorkerParameters) : ListenableWorker {
    open val coroutineContext: CoroutineDispatcher
    abstract suspend fun doWork(): ListenableWorker.Result
    open suspend fun getForegroundInfo(): ForegroundInfo
    suspend fun setForeground(foregroundInfo: ForegroundInfo): Unit
    suspend fun setProgress(data: Data): Unit
}

class WorkerParameters {
    val id: UUID
    val inputData: Data
    val runAttemptCount: Int
    val tags: Set<String>
}

abstract class WorkerFactory {
    abstract fun createWorker(
        appContext: Context,
        workerClassName: String,
        workerParameters: WorkerParameters,
    ): ListenableWorker?
}

class ForegroundInfo(val notificationId: Int, val notification: Notification, val foregroundServiceType: Int = TODO())

class Data {
    val keyValueMap: Map<String, Any?>
    fun getBoolean(key: String, defaultValue: Boolean): Boolean
    fun getByteArray(key: String): ByteArray?
    fun getDouble(key: String, defaultValue: Double): Double
    fun getFloat(key: String, defaultValue: Float): Float
    fun getInt(key: String, defaultValue: Int): Int
    fun getIntArray(key: String): IntArray?
    fun getLong(key: String, defaultValue: Long): Long
    fun getLongArray(key: String): LongArray?
    fun getString(key: String): String?
    fun getStringArray(key: String): Array<String>?

    class Builder {
        fun build(): Data
        fun putAll(data: Data): Builder
        fun putAll(values: Map<String, Any?>): Builder
        fun putBoolean(key: String, value: Boolean): Builder
        fun putInt(key: String, value: Int): Builder
        fun putLong(key: String, value: Long): Builder
        fun putString(key: String, value: String?): Builder
        fun putStringArray(key: String, value: Array<String?>): Builder
    }

    companion object {
        val EMPTY: Data
    }
}

inline fun workDataOf(vararg pairs: Pair<String, Any?>): Data

abstract class WorkManager {
    fun beginUniqueWork(
        uniqueWorkName: String,
        existingWorkPolicy: ExistingWorkPolicy,
        request: OneTimeWorkRequest,
    ): WorkContinuation
    fun beginWith(request: OneTimeWorkRequest): WorkContinuation
    fun cancelAllWork(): Operation
    fun cancelAllWorkByTag(tag: String): Operation
    fun cancelUniqueWork(uniqueWorkName: String): Operation
    fun cancelWorkById(id: UUID): Operation
    fun createCancelPendingIntent(id: UUID): PendingIntent
    fun enqueue(request: WorkRequest): Operation
    fun enqueue(requests: List<WorkRequest>): Operation
    fun enqueueUniquePeriodicWork(
        uniqueWorkName: String,
        existingPeriodicWorkPolicy: ExistingPeriodicWorkPolicy,
        request: PeriodicWorkRequest,
    ): Operation
    fun enqueueUniqueWork(
        uniqueWorkName: String,
        existingWorkPolicy: ExistingWorkPolicy,
        request: OneTimeWorkRequest,
    ): Operation
    fun enqueueUniqueWork(
        uniqueWorkName: String,
        existingWorkPolicy: ExistingWorkPolicy,
        requests: List<OneTimeWorkRequest>,
    ): Operation
    fun getWorkInfoById(id: UUID): ListenableFuture<WorkInfo?>
    fun getWorkInfoByIdFlow(id: UUID): Flow<WorkInfo?>
    fun getWorkInfoByIdLiveData(id: UUID): LiveData<WorkInfo?>
    fun getWorkInfos(workQuery: WorkQuery): ListenableFuture<List<WorkInfo>>
    fun getWorkInfosFlow(workQuery: WorkQuery): Flow<List<WorkInfo>>
    fun getWorkInfosLiveData(workQuery: WorkQuery): LiveData<List<WorkInfo>>
    fun getWorkInfosByTag(tag: String): ListenableFuture<List<WorkInfo>>
    fun getWorkInfosByTagFlow(tag: String): Flow<List<WorkInfo>>
    fun getWorkInfosByTagLiveData(tag: String): LiveData<List<WorkInfo>>
    fun getWorkInfosForUniqueWork(uniqueWorkName: String): ListenableFuture<List<WorkInfo>>
    fun getWorkInfosForUniqueWorkFlow(uniqueWorkName: String): Flow<List<WorkInfo>>
    fun getWorkInfosForUniqueWorkLiveData(uniqueWorkName: String): LiveData<List<WorkInfo>>
    fun pruneWork(): Operation

    companion object {
        fun getInstance(context: Context): WorkManager
        fun initialize(context: Context, configuration: Configuration): Unit
        fun isInitialized(): Boolean
    }
}

abstract class WorkContinuation {
    fun enqueue(): Operation
    fun then(work: OneTimeWorkRequest): WorkContinuation
    fun then(work: List<OneTimeWorkRequest>): WorkContinuation
}

interface Operation {
    val result: ListenableFuture<State.SUCCESS>
    val state: LiveData<State>

    abstract class State {
        class SUCCESS : State
    }
}

suspend inline fun Operation.await(): Operation.State.SUCCESS

class WorkInfo {
    val id: UUID
    val outputData: Data
    val progress: Data
    val runAttemptCount: Int
    val state: State
    val tags: Set<String>

    enum class State {
        ENQUEUED, RUNNING, SUCCEEDED, FAILED, BLOCKED, CANCELLED;

        val isFinished: Boolean
    }
}

class WorkQuery {
    class Builder {
        fun addStates(states: List<WorkInfo.State>): Builder
        fun addTags(tags: List<String>): Builder
        fun build(): WorkQuery

        companion object {
            fun fromStates(states: List<WorkInfo.State>): Builder
            fun fromTags(tags: List<String>): Builder
            fun fromUniqueWorkNames(uniqueWorkNames: List<String>): Builder
        }
    }
}

abstract class WorkRequest {
    val id: UUID

    abstract class Builder<B : Builder<B, *>, W : WorkRequest> {
        fun addTag(tag: String): B
        fun build(): W
        fun setBackoffCriteria(backoffPolicy: BackoffPolicy, backoffDelay: Long, timeUnit: TimeUnit): B
        fun setBackoffCriteria(backoffPolicy: BackoffPolicy, duration: Duration): B
        fun setConstraints(constraints: Constraints): B
        fun setExpedited(policy: OutOfQuotaPolicy): B
        fun setId(id: UUID): B
        fun setInitialDelay(duration: Long, timeUnit: TimeUnit): B
        fun setInitialDelay(duration: Duration): B
        fun setInputData(inputData: Data): B
    }

    companion object {
        val DEFAULT_BACKOFF_DELAY_MILLIS: Long
        val MIN_BACKOFF_MILLIS: Long
    }
}

class OneTimeWorkRequest : WorkRequest {
    class Builder(workerClass: Class<out ListenableWorker>) : WorkRequest.Builder<Builder, OneTimeWorkRequest>

    companion object {
        fun from(workerClass: Class<out ListenableWorker>): OneTimeWorkRequest
    }
}

class PeriodicWorkRequest : WorkRequest {
    class Builder : WorkRequest.Builder<Builder, PeriodicWorkRequest> {
        constructor(workerClass: Class<out ListenableWorker>, repeatInterval: Duration)
        constructor(workerClass: Class<out ListenableWorker>, repeatInterval: Long, repeatIntervalTimeUnit: TimeUnit)
    }
}

inline fun <reified W : ListenableWorker> OneTimeWorkRequestBuilder(): OneTimeWorkRequest.Builder
inline fun <reified W : ListenableWorker> PeriodicWorkRequestBuilder(
    repeatInterval: Duration,
    flexTimeInterval: Duration = TODO(),
): PeriodicWorkRequest.Builder
inline fun <reified W : ListenableWorker> PeriodicWorkRequestBuilder(
    repeatInterval: Long,
    repeatIntervalTimeUnit: TimeUnit,
    flexTimeInterval: Long = TODO(),
    flexTimeIntervalUnit: TimeUnit = TODO(),
): PeriodicWorkRequest.Builder

class Constraints(
    val requiredNetworkType: NetworkType = TODO(),
    requiresCharging: Boolean = TODO(),
    requiresDeviceIdle: Boolean = TODO(),
    requiresBatteryNotLow: Boolean = TODO(),
    requiresStorageNotLow: Boolean = TODO(),
) {
    class Builder {
        fun build(): Constraints
        fun setRequiredNetworkRequest(networkRequest: NetworkRequest, networkType: NetworkType): Builder
        fun setRequiredNetworkType(networkType: NetworkType): Builder
        fun setRequiresBatteryNotLow(requiresBatteryNotLow: Boolean): Builder
        fun setRequiresCharging(requiresCharging: Boolean): Builder
        fun setRequiresDeviceIdle(requiresDeviceIdle: Boolean): Builder
        fun setRequiresStorageNotLow(requiresStorageNotLow: Boolean): Builder
    }

    companion object {
        val NONE: Constraints
    }
}

class Configuration {
    class Builder {
        fun build(): Configuration
        fun setExecutor(executor: Executor): Builder
        fun setMinimumLoggingLevel(loggingLevel: Int): Builder
        fun setWorkerFactory(workerFactory: WorkerFactory): Builder
    }

    interface Provider {
        val workManagerConfiguration: Configuration
    }
}

enum class BackoffPolicy { EXPONENTIAL, LINEAR }
enum class ExistingPeriodicWorkPolicy { CANCEL_AND_REENQUEUE, KEEP, REPLACE, UPDATE }
enum class ExistingWorkPolicy { APPEND, APPEND_OR_REPLACE, KEEP, REPLACE }
enum class NetworkType { CONNECTED, METERED, NOT_REQUIRED, NOT_ROAMING, TEMPORARILY_UNMETERED, UNMETERED }
enum class OutOfQuotaPolicy { DROP_WORK_REQUEST, RUN_AS_NON_EXPEDITED_WORK_REQUEST }
