! Dynamic time warping of a recorded vibration trace against reference traces, with the warping path traced back.
program timewarp
  implicit none
  integer, parameter :: n = 3600, m = 3200, nref = 38
  real(8), parameter :: penalty = 0.0137d0
  real(8), allocatable :: trace(:), ref(:), d(:,:)
  real(8) :: total, best, area
  integer :: i, j, r
  allocate (trace(n), ref(m), d(0:n,0:m))
  do i = 1, n
    trace(i) = sin(0.02d0*i + 2d-6*i*i) + 0.3d0*cos(0.171d0*i)
  end do
  total = 0
  area = 0
  best = huge(best)
  do r = 1, nref
    do j = 1, m
      ref(j) = (0.8d0 + 0.01d0*r)*sin((0.021d0 + 2d-4*r)*j + 2d-6*j*j) + 0.25d0*cos(0.19d0*j + r)
    end do
    call accumulate()
    total = total + d(n,m)
    best = min(best, d(n,m))
    area = area + path_mean()
  end do
  print '(ES20.12)', total, best, area
contains
  subroutine accumulate()
    integer :: i, j
    real(8) :: cost
    d(:,0) = 1d30
    d(0,:) = 1d30
    d(0,0) = 0
    do j = 1, m
      do i = 1, n
        cost = abs(trace(i) - ref(j))
        d(i,j) = cost + min(d(i-1,j-1), d(i-1,j) + penalty, d(i,j-1) + penalty)
      end do
    end do
  end subroutine accumulate

  real(8) function path_mean()
    integer :: i, j, steps
    i = n
    j = m
    steps = 0
    path_mean = 0
    do while (i > 1 .and. j > 1)
      path_mean = path_mean + d(i,j)
      steps = steps + 1
      if (d(i-1,j-1) <= min(d(i-1,j), d(i,j-1)) + penalty) then
        i = i - 1
        j = j - 1
      else if (d(i-1,j) < d(i,j-1)) then
        i = i - 1
      else
        j = j - 1
      end if
    end do
    path_mean = path_mean/steps
  end function path_mean
end program timewarp
