package com.google.android.gms.location

import android.location.Location
import android.os.Looper
import com.google.android.gms.tasks.CancellationToken
import com.google.android.gms.tasks.Task
import java.util.concurrent.Executor

interface FusedLocationProviderClient {
    val lastLocation: Task<Location>
    fun getCurrentLocation(priority: Int, cancellationToken: CancellationToken?): Task<Location>
    fun removeLocationUpdates(callback: LocationCallback): Task<Void>
    fun removeLocationUpdates(listener: LocationListener): Task<Void>
    fun requestLocationUpdates(request: LocationRequest, callback: LocationCallback, looper: Looper?): Task<Void>
    fun requestLocationUpdates(request: LocationRequest, listener: LocationListener, looper: Looper?): Task<Void>
    fun requestLocationUpdates(request: LocationRequest, executor: Executor, callback: LocationCallback): Task<Void>
    fun requestLocationUpdates(request: LocationRequest, executor: Executor, listener: LocationListener): Task<Void>
}

abstract class LocationCallback {
    open fun onLocationResult(result: LocationResult): Unit
}

fun interface LocationListener {
    fun onLocationChanged(location: Location): Unit
}

class LocationRequest {
    class Builder(priority: Int = TODO(), intervalMillis: Long) {
        fun build(): LocationRequest
        fun setMaxUpdates(maxUpdates: Int): Builder
    }
}

class LocationResult {
    val lastLocation: Location?
    val locations: List<Location>
}
