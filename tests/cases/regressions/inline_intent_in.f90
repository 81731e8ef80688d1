module m
integer w(10)
contains
subroutine g(k,l)
logical l
do j=1,10
w(j)=j
end do
if(l) k=3
end subroutine
end module
subroutine s(a,n,k)
use m
integer a(50)
integer,intent(in)::k
do i=1,n
call g(k,.false.)
a(i)=i+sum(w)
end do
end
program p
integer a(50)
k=1
call s(a,50,k)
print *,sum(a)
end
