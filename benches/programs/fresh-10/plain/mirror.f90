! Ions followed through a magnetic mirror with the Boris pusher until they escape or the time runs out.
module trap
  implicit none
  real(8), parameter :: b0 = 1.0d0, length = 12.0d0, dt = 0.1d0
  integer, parameter :: maxstep = 3000
  type ion
    real(8) :: r(3), v(3), time
    logical :: lost
  end type ion
contains
  pure function field(r) result(b)
    real(8), intent(in) :: r(3)
    real(8) :: b(3)
    b(1:2) = -b0*r(1:2)*r(3)/length**2
    b(3) = b0*(1 + r(3)**2/length**2)
  end function field

  pure function cross(a, b) result(c)
    real(8), intent(in) :: a(3), b(3)
    real(8) :: c(3)
    c = [a(2)*b(3) - a(3)*b(2), a(3)*b(1) - a(1)*b(3), a(1)*b(2) - a(2)*b(1)]
  end function cross

  subroutine follow(p)
    type(ion), intent(inout) :: p
    real(8) :: t(3), w(3)
    integer :: step
    do step = 1, maxstep
      t = 0.5d0*dt*field(p%r)
      w = p%v + cross(p%v, t)
      p%v = p%v + cross(w, t)*(2/(1 + dot_product(t, t)))
      p%r = p%r + dt*p%v
      p%time = p%time + dt
      if (abs(p%r(3)) > length) then
        p%lost = .true.
        exit
      end if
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
  do i = 1, n
    call follow(ions(i))
  end do
  spread = 0
  do i = 1, n
    if (.not. ions(i)%lost) spread = spread + sum(ions(i)%r**2)
  end do
  print '(ES20.12)', real(count(ions%lost), 8)/n, sum(ions%time)/n, spread
end program mirror
