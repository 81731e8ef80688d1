! Work arrays that are read forwards or backwards, as an IF or a MERGE chooses.
program work_array_read_either_way
  implicit none
  integer :: r(12), n
  n = 6 + command_argument_count()
  call sweeps(n, n - 6, r)
end program

subroutine sweeps(n, none, r)
  implicit none
  integer :: n, none, r(12), w(0:40), k, i, ii, first, last, step
  logical :: up
  w = 1; r = 0
  ! expect: parallel
  do k = 1, 12
    w(1:n) = k
    do ii = 1, n
      i = ii
      if (mod(k, 2) == 0) i = n + 1 - ii
      w(i) = w(i) + ii
      r(k) = r(k) + i*w(i)
    end do
  end do
  ! expect: serial
  do k = 1, 12
    w(1:n) = k
    do ii = 1, n
      i = ii
      if (mod(k, 2) == 0) i = n - ii
      w(i) = w(i) + k
      r(k) = r(k) + i*w(i)
    end do
  end do
  ! expect: parallel
  do k = 1, 12
    w(1:n) = k
    do ii = 1, n
      i = ii + 1
      if (i > n) i = 1
      w(ii) = w(i) + w(merge(ii, n + 1 - ii, r(k) > 9))
      r(k) = r(k) + w(ii)
    end do
  end do
  ! expect: serial
  do k = 1, 12
    w(1:n) = k
    do ii = 1, n
      r(k) = r(k) + w(merge(mask=k > 3, fsource=ii, tsource=n + 2 - ii))
    end do
    w(n + 1) = k
  end do
  ! expect: parallel
  do k = 1, 12
    up = mod(k, 3) == 0
    w(1:n) = k
    do i = merge(1, n, up), merge(n, 1, up), merge(1, -1, up)
      r(k) = mod(2*r(k) + i*w(i), 1001)
    end do
  end do
  ! expect: parallel
  do k = 1, 12
    if (r(k) > 500) then
      first = 1; last = n; step = 1
    else
      first = n; last = 1; step = -1
    end if
    w(1:n) = k
    do i = first, last, step
      r(k) = mod(2*r(k) + i*w(i), 1001)
    end do
  end do
  ! The step is not chosen with the ends, so the loop runs over 1 and 0 when the work array is empty.
  ! expect: serial
  do k = 1, 12
    up = mod(k, 3) == 0
    w(1:none) = k
    do i = merge(1, none, up), merge(none, 1, up), merge(1, -1, k > 6)
      r(k) = r(k) + w(i)
    end do
    w(0:1) = k
  end do
  print *, r
end subroutine
