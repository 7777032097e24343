package androidx.hilt.work

import androidx.work.WorkerFactory

annotation class HiltWorker

class HiltWorkerFactory : WorkerFactory
