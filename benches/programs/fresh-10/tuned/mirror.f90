! Ions followed through a magnetic mirror with the Boris pusher until they escape or the time runs out.
! Tuned: field and push inlined, 16 ions stepped together in SIMD with finished lanes refilled, chunks on threads.
module trap
  implicit none
  real(8), parameter :: b0 = 1.0d0, length = 12.0d0, dt = 0.1d0
  integer, parameter :: maxstep = 3000
  type ion
    real(8) :: r(3), v(3), time
    logical :: lost
  end type ion
contains
  subroutine follow(p)
    type(ion), intent(inout) :: p(:)
    integer, parameter :: nl = 16
    real(8), parameter :: h = 0.5d0*dt*b0, g = h/length**2
    real(8), dimension(nl) :: x, y, z, u, v, w, time
    real(8) :: t1, t2, t3, w1, w2, w3, s
    integer :: who(nl), left(nl), l, next, step, nrun, out
    who = 0
    next = 0
    left = maxstep
    do
      do l = 1, nl
        if (who(l) > 0) then
          if (left(l) > 0 .and. abs(z(l)) <= length) cycle
          p(who(l)) = ion([x(l), y(l), z(l)], [u(l), v(l), w(l)], time(l), abs(z(l)) > length)
        end if
        left(l) = maxstep
        if (next < size(p)) then
          next = next + 1
          who(l) = next
          x(l) = p(next)%r(1); y(l) = p(next)%r(2); z(l) = p(next)%r(3)
          u(l) = p(next)%v(1); v(l) = p(next)%v(2); w(l) = p(next)%v(3)
          time(l) = p(next)%time
        else
          who(l) = 0
          x(l) = 0; y(l) = 0; z(l) = 0; u(l) = 0; v(l) = 0; w(l) = 0; time(l) = 0
        end if
      end do
      if (all(who == 0)) exit
      nrun = minval(left)
      do step = 1, nrun
        out = 0
        do l = 1, nl
          t1 = -g*x(l)*z(l); t2 = -g*y(l)*z(l); t3 = h + g*z(l)**2
          w1 = u(l) + (v(l)*t3 - w(l)*t2)
          w2 = v(l) + (w(l)*t1 - u(l)*t3)
          w3 = w(l) + (u(l)*t2 - v(l)*t1)
          s = 2/(1 + t1*t1 + t2*t2 + t3*t3)
          u(l) = u(l) + (w2*t3 - w3*t2)*s
          v(l) = v(l) + (w3*t1 - w1*t3)*s
          w(l) = w(l) + (w1*t2 - w2*t1)*s
          x(l) = x(l) + dt*u(l); y(l) = y(l) + dt*v(l); z(l) = z(l) + dt*w(l)
          time(l) = time(l) + dt
          out = out + merge(1, 0, abs(z(l)) > length)
        end do
        if (out > 0) exit
      end do
      left = left - min(step, nrun)
    end do
  end subroutine follow
end module trap

program mirror
  use trap
  implicit none
  integer, parameter :: n = 22000
  type(ion), allocatable :: ions(:)
  real(8) :: pitch, phase, speed, spread
  integer :: i
  allocate (ions(n))
  do i = 1, n
    pitch = 2*modulo(i*0.6180339887498949d0, 1.0d0) - 1
    phase = 0.37d0*i
    speed = 0.3d0 + 0.004d0*mod(i, 89)
    ions(i)%r = [0.02d0*mod(i, 31), 0.03d0*mod(i, 17), 0.0d0]
    ions(i)%v = speed*[sqrt(1 - pitch**2)*cos(phase), sqrt(1 - pitch**2)*sin(phase), pitch]
    ions(i)%time = 0
    ions(i)%lost = .false.
  end do
  !$omp parallel do schedule(dynamic)
  do i = 1, n, 1000
    call follow(ions(i:min(i+999, n)))
  end do
  spread = 0
  do i = 1, n
    if (.not. ions(i)%lost) spread = spread + sum(ions(i)%r**2)
  end do
  print '(ES20.12)', real(count(ions%lost), 8)/n, sum(ions%time)/n, spread
end program mirror
